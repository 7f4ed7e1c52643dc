package backup

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"helioscope/platform/cluster"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

// allowed tells whether the nodes may use the location. It asks those that answer, as they may run with older settings.
func (s Store) allowed(ctx context.Context) (bool, error) {
	if !s.Cluster.Has(cluster.ManagedSolr) {
		if s.Location.onS3() {
			return false, fmt.Errorf("helio did not install the Solr of %s, and cannot give it a repository for S3; "+
				"use a path that its allowPaths has", s.Cluster.Name)
		}
		return true, nil
	}
	property := fleet.AllowPathsProperty(s.Cluster.SolrVersion)
	if s.Location.onS3() {
		property = fleet.BucketsProperty
	}
	var failures []error
	nodes := fleet.NodeURLs(s.Cluster)
	for _, node := range nodes {
		properties, err := s.solr.Properties(ctx, node)
		if err != nil {
			failures = append(failures, err)
		} else if !s.Location.isWithin(strings.Split(properties[property], ",")) {
			return false, nil
		}
	}
	if len(failures) < len(nodes) {
		return true, nil
	}
	return false, errors.Join(failures...)
}

// checkCredentials refuses S3 to nodes that have neither keys nor a role. Solr would find that out only after a restart.
func (s Store) checkCredentials(ctx context.Context) error {
	m, c := s.Manager, s.Cluster
	machines, canHaveRoles := m.Machines[c.Provider].(lifecycle.WithRoles)
	if !s.Location.onS3() || !canHaveRoles {
		return nil
	}
	current, err := m.Settings(c)
	if err != nil {
		return err
	}
	if current.Backup.S3CredentialsFile != "" || strings.Contains(current.SolrJavaOptions, "-Daws.accessKeyId=") {
		return nil
	}
	hosts, err := machines.HostsWithoutRole(ctx, c)
	if err != nil {
		// The nodes reach S3 themselves, so a backup does not need an operator who is logged in to AWS.
		m.Report.Say("warning: it is not known whether the machines of %s have an IAM role for S3: %v", c.Name, err)
		return ctx.Err()
	}
	if len(hosts) == 0 {
		return nil
	}
	return fmt.Errorf("%s cannot use %s, as it has no keys, and there is no IAM role on %s. Nothing was changed. "+
		"`helio solr new %[1]s --instance-profile NAME` attaches one that may use the bucket, with no restart; "+
		"or set backup.s3_credentials_file", c.Name, s.Location, strings.Join(hosts, ", "))
}

// allow adds the location to the cluster's settings. Solr reads those only at its start, so the nodes have to restart.
func (s Store) allow(ctx context.Context) error {
	m, c := s.Manager, s.Cluster
	allowed, err := s.allowed(ctx)
	if err != nil {
		return err
	}
	if allowed && !s.changesSettings() {
		return nil
	}
	current, err := m.Settings(c)
	if err != nil {
		return err
	}
	key, listed, wanted := "backup.paths", current.Backup.Paths, s.Location.Path
	if s.Location.onS3() {
		key, listed, wanted = "backup.s3_buckets", current.Backup.Buckets, s.Location.Bucket
		if current.Backup.S3CredentialsFile != "" && current.Backup.S3Region == "" {
			return errors.New("with keys of its own, Solr needs the bucket's region too; add --set backup.s3_region=REGION")
		}
	}
	if !s.Location.isWithin(listed) {
		m.Overrides[key] = strings.Join(append(listed, wanted), ",")
	}
	if err := m.CheckRoll(ctx, c); err != nil {
		return fmt.Errorf("the nodes of %s have to restart once to use %s, and %w", c.Name, s.Location, err)
	}
	if !s.Confirm(fmt.Sprintf("The nodes of %s have to restart, one at a time, to use %s. Restart them?", c.Name, s.Location)) {
		return errors.New("nothing was changed; answer yes, or give --yes")
	}
	// Describe finds a mistake in the settings before the record would remember it.
	if _, err := m.Describe(c); err != nil {
		return err
	}
	if err := m.Redefine(ctx, c); err != nil {
		return err
	}
	if err := m.Start(ctx, c); err != nil {
		return err
	}
	allowed, err = s.allowed(ctx)
	if err == nil && !allowed {
		return fmt.Errorf("the nodes still may not use %s; remove what solr.java_options says about that, which overrides %s",
			s.Location, key)
	}
	return err
}

// changesSettings is true if this command brings settings for backups that the cluster's record lacks, and its Solr would get them.
func (s Store) changesSettings() bool {
	for key, value := range s.Manager.Overrides {
		if strings.HasPrefix(key, "backup.") && s.Cluster.Overrides[key] != value {
			return s.Cluster.Has(cluster.ManagedSolr)
		}
	}
	return false
}
