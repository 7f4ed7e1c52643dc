package backup

import (
	"context"
	"crypto/rand"
	_ "embed"
	"fmt"
	"io"
	"path"

	"helioscope/platform/remote"
	"helioscope/platform/service"
)

//go:embed shared.sh
var sharedScript string

// oneNodePerHost returns the site of the first Solr node on each host.
func (s Store) oneNodePerHost() (sites []service.Site, _ error) {
	services, err := s.Manager.Describe(s.Cluster)
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, svc := range services {
		if svc.Site.Service == "solr" && !seen[svc.Site.Host] {
			seen[svc.Site.Host] = true
			sites = append(sites, svc.Site)
		}
	}
	if sites == nil {
		return nil, s.Cluster.Unfinished("nodes")
	}
	return sites, nil
}

// try runs one step of shared.sh on a folder, as the user that a node runs as.
func (s Store) try(ctx context.Context, site service.Site, step, folder string) error {
	runner, err := s.Manager.Runner(s.Cluster)
	if err != nil {
		return err
	}
	shell, hasShell := runner.(service.Shell)
	if !hasShell || s.Location.onS3() {
		return nil // Only Solr can find out, when it uses the location.
	}
	return shell.RunScript(ctx, site.Member, io.Discard, sharedScript, site.User, step, folder)
}

// checkWritable does what a backup will: one node makes a folder, and every node writes into that.
func (s Store) checkWritable(ctx context.Context) error {
	sites, err := s.oneNodePerHost()
	if err != nil {
		return err
	}
	first := sites[0]
	probe := path.Join(s.Location.Path, ".helio-"+rand.Text())
	if err := s.try(ctx, first, "make", probe); err != nil {
		return explain(err, "Solr cannot write to %s on %s (%w); make that folder, and give it to the user that Solr runs as",
			s.Location, first.Host, err)
	}
	defer func() { _ = s.try(context.WithoutCancel(ctx), first, "remove", probe) }()
	for _, site := range sites[1:] {
		if err := s.try(ctx, site, "read", probe); err != nil {
			return explain(err, "%s is not shared: %s does not see what %s writes there. Each shard is saved by its own node, "+
				"so mount one file system, such as NFS, at that path on every host, or use s3://BUCKET/PREFIX",
				s.Location, site.Host, first.Host)
		}
		if err := s.try(ctx, site, "write", probe); err != nil {
			return explain(err, "in %s, Solr on %s cannot write into a folder that Solr on %s has made (%w); "+
				"give the user %s one uid on every host, or give the folder a default ACL for each of its uids",
				s.Location, site.Host, first.Host, err, site.User)
		}
	}
	return nil
}

// checkReadable checks that every node can read the backups of a collection.
func (s Store) checkReadable(ctx context.Context, collection string) error {
	sites, err := s.oneNodePerHost()
	if err != nil {
		return err
	}
	for _, site := range sites {
		if err := s.try(ctx, site, "read", path.Join(s.Location.Path, collection)); err != nil {
			return explain(err, "Solr on %s finds no backup of %s in %s (%w); "+
				"check both names, and that every host has that folder mounted", site.Host, collection, s.Location, err)
		}
	}
	return nil
}

// explain replaces an error with a message about the folder, unless the error says that the host could not be reached.
func explain(err error, format string, args ...any) error {
	if remote.IsConnectError(err) {
		return err
	}
	return fmt.Errorf(format, args...)
}
