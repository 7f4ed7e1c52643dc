package backup

import (
	"context"
	"crypto/rand"
	_ "embed"
	"fmt"
	"os/exec"
	"path"
	"slices"
	"strings"

	"helioscope/platform/cluster"
	"helioscope/platform/remote"
	"helioscope/platform/service"
)

//go:embed shared.sh
var sharedScript string

// sites has one Solr node of each host.
func (s Store) sites() (sites []service.Site, _ error) {
	services, err := s.Manager.Describe(s.Cluster)
	for _, svc := range services {
		if svc.Site.Service == "solr" && !slices.ContainsFunc(sites, func(other service.Site) bool { return other.Host == svc.Site.Host }) {
			sites = append(sites, svc.Site)
		}
	}
	if err == nil && sites == nil {
		err = fmt.Errorf("%s has no nodes yet; run `helio solr new %[1]s` to finish creating it", s.Cluster.Name)
	}
	return sites, err
}

func (s Store) try(ctx context.Context, site service.Site, step, folder string) error {
	if s.Cluster.Provider == cluster.ByBundle {
		return nil // With no login on its hosts, Solr is the first to find out.
	}
	if s.Cluster.HasLogins() {
		return s.Manager.SSH.Host(s.Cluster.Host(site.Host)).Run(ctx, remote.Command{Script: sharedScript, Args: []string{site.User, step, folder}, Root: true})
	}
	output, err := exec.CommandContext(ctx, "sh", "-c", sharedScript, "sh", "", step, folder).CombinedOutput()
	if err != nil {
		return fmt.Errorf("%w: %s", err, strings.TrimSpace(string(output)))
	}
	return nil
}

// checkWritable does what a backup will: one node makes a folder, and every node writes into that.
func (s Store) checkWritable(ctx context.Context) error {
	sites, err := s.sites()
	if err != nil || s.Location.Bucket != "" {
		return err
	}
	first, probe := sites[0], path.Join(s.Location.Path, ".helio-"+rand.Text())
	if err := s.try(ctx, first, "make", probe); err != nil {
		return explain(err, "Solr cannot write to %s on %s (%w); make that folder, and give it to the user that Solr runs as", s.Location, first.Host, err)
	}
	defer func() { _ = s.try(context.WithoutCancel(ctx), first, "remove", probe) }()
	for _, site := range sites[1:] {
		if err := s.try(ctx, site, "read", probe); err != nil {
			return explain(err, "%s is not shared: %s does not see what %s writes there. Each shard is saved by its own node, "+
				"so mount one file system, such as NFS, at that path on every host, or use s3://BUCKET/PREFIX", s.Location, site.Host, first.Host)
		}
		if err := s.try(ctx, site, "write", probe); err != nil {
			return explain(err, "in %s, Solr on %s cannot write into a folder that Solr on %s has made (%w); give the user %s one uid on every host, "+
				"or give the folder a default ACL for each of its uids", s.Location, site.Host, first.Host, err, site.User)
		}
	}
	return nil
}

func (s Store) checkReadable(ctx context.Context, name string) error {
	sites, err := s.sites()
	if err != nil || s.Location.Bucket != "" {
		return err
	}
	for _, site := range sites {
		if err := s.try(ctx, site, "read", path.Join(s.Location.Path, name)); err != nil {
			return explain(err, "Solr on %s finds no backup of %s in %s (%w); check both names, and that every host has that folder mounted", site.Host, name, s.Location, err)
		}
	}
	return nil
}

// explain leaves the error for a host that does not answer as it is.
func explain(err error, format string, args ...any) error {
	if remote.IsConnectError(err) {
		return err
	}
	return fmt.Errorf(format, args...)
}
