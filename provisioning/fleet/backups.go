package fleet

import (
	_ "embed"
	"fmt"
	"os"
	"strings"

	"helioscope/platform/service"
	"helioscope/platform/settings"
)

var (
	//go:embed backup.policy.tmpl
	backupPolicy string
	//go:embed solr.xml.tmpl
	solrXMLTemplate string
)

// BucketsProperty is the system property by which a running node tells the buckets that it has repositories for.
const BucketsProperty = "helio.backup.buckets"

// Repository is the name of a bucket's repository in solr.xml.
func Repository(bucket string) string { return "s3-" + bucket }

// AllowPathsProperty names the system property that lists the other folders which a Solr of this version may use.
func AllowPathsProperty(version string) string {
	if isSolr9(version) {
		return "solr.allowPaths"
	}
	return "solr.security.allow.paths"
}

// backupAccess lets a Solr node reach the places that backups are kept in.
func backupAccess(version string, backup settings.Backup) (addon service.Addon, _ error) {
	if backup.Paths != nil {
		addon.JavaOptions = []string{"-D" + AllowPathsProperty(version) + "=" + strings.Join(backup.Paths, ",")}
		// Solr's own policy reads that property as a single path, so each path needs a grant here.
		addon.Grants = service.Render(backupPolicy, backup.Paths)
	}
	if backup.Buckets == nil {
		return addon, nil
	}
	buckets := strings.Join(backup.Buckets, ",")
	addon.JavaOptions = append(addon.JavaOptions, "-Dsolr.modules=s3-repository", "-D"+BucketsProperty+"="+buckets)
	solrXML := service.Render(solrXMLTemplate, map[string]any{"Solr9": isSolr9(version), "Backup": backup})
	// Without keys the file is written empty, so that earlier keys do not stay behind.
	keys := service.File{Name: ".aws/credentials", Secret: true}
	if backup.S3CredentialsFile != "" {
		var err error
		keys.Content, err = os.ReadFile(backup.S3CredentialsFile)
		if err != nil {
			return addon, fmt.Errorf("backup.s3_credentials_file cannot be read: %w", err)
		}
		addon.JavaOptions = append(addon.JavaOptions, "-Daws.disableEc2Metadata=true")
	}
	addon.Files = []service.File{{Name: solrHome + "/solr.xml", Content: solrXML}, keys}
	return addon, nil
}
