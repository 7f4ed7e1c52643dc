package backup

import (
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"helioscope/platform/cluster"
	"helioscope/platform/settings"
	"helioscope/provisioning/fleet"
)

// Location is where backups are: a folder on the cluster's hosts or, if Bucket is set, a prefix in that S3 bucket.
type Location struct {
	Bucket, Path string
}

var plainPrefix = regexp.MustCompile(`^(\w[\w.-]*(/|$))*$`)

// ParseLocation reads a path or s3://BUCKET/PREFIX. A path may be relative only for a cluster on this machine.
func ParseLocation(c *cluster.Cluster, text string) (Location, error) {
	rest, onS3 := strings.CutPrefix(text, "s3://")
	if onS3 {
		bucket, prefix, _ := strings.Cut(rest, "/")
		if !isValidItem("backup.s3_buckets", bucket) || len(prefix) > 512 || !plainPrefix.MatchString(prefix) {
			return Location{}, fmt.Errorf(`%.200q is not s3://BUCKET/PREFIX, with a prefix of letters, digits, "/", ".", "-" and "_"`, text)
		}
		return Location{Bucket: bucket, Path: strings.TrimSuffix(prefix, "/")}, nil
	}
	folder := path.Clean(text)
	if !c.Has(cluster.OwnHosts) && text != "" {
		folder, _ = filepath.Abs(text)
	}
	if !isValidItem("backup.paths", folder) {
		return Location{}, fmt.Errorf("%.200q cannot hold backups: give s3://BUCKET/PREFIX, "+
			"or a whole path without spaces or characters that a shell would need quoted", text)
	}
	return Location{Path: folder}, nil
}

// isValidItem tells whether a value can be exactly one item of a setting that is a list.
func isValidItem(key, value string) bool {
	return value != "" && value == strings.TrimSpace(value) && !strings.Contains(value, ",") && settings.Check(key, value) == nil
}

func (l Location) onS3() bool { return l.Bucket != "" }

func (l Location) String() string {
	if !l.onS3() {
		return l.Path
	}
	return "s3://" + path.Join(l.Bucket, l.Path)
}

// params say where the backups of one collection are.
func (l Location) params(collection string) url.Values {
	if !l.onS3() {
		return url.Values{"location": {l.Path}, "name": {collection}}
	}
	// Solr requires the location to exist, and an unused prefix does not. So the prefix goes into the name, whose folders Solr makes.
	return url.Values{"repository": {fleet.Repository(l.Bucket)}, "location": {"/"}, "name": {path.Join(l.Path, collection)}}
}

// isWithin tells whether the location is in one of these buckets or folders.
func (l Location) isWithin(allowed []string) bool {
	if l.onS3() {
		return slices.Contains(allowed, l.Bucket)
	}
	return slices.ContainsFunc(allowed, func(folder string) bool {
		return folder == "*" || folder != "" && strings.HasPrefix(l.Path+"/", strings.TrimSuffix(folder, "/")+"/")
	})
}
