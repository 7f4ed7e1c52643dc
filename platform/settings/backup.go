package settings

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Backup is where a fleet's Solr nodes may keep backups.
type Backup struct {
	Paths, Buckets                          []string
	S3Region, S3Endpoint, S3CredentialsFile string
}

var (
	// Solr's start script splits its options on spaces, and a policy file expands "${".
	plainPath  = regexp.MustCompile(`^(/[\pL\pM\pN._@+~-]+)+$`)
	bucketName = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$`)
	regionName = regexp.MustCompile(`^[a-z0-9-]{0,40}$`)
)

func (b *Backup) parsers() map[string]parser {
	const (
		pathsAdvice    = `give whole paths, separated by commas, with no "/" at the end and no character that a shell would need quoted`
		endpointAdvice = "give an address such as https://s3.example.com, and the keys in backup.s3_credentials_file"
	)
	return map[string]parser{
		"backup.paths":               list(&b.Paths, isPlainPath, pathsAdvice),
		"backup.s3_buckets":          list(&b.Buckets, bucketName.MatchString, "give the names of buckets, separated by commas"),
		"backup.s3_credentials_file": absolutePath(&b.S3CredentialsFile),
		"backup.s3_region":           validated(&b.S3Region, regionName.MatchString, "give a region such as eu-west-1"),
		"backup.s3_endpoint":         optional(&b.S3Endpoint, isS3Endpoint, endpointAdvice),
	}
}

func isPlainPath(value string) bool {
	return plainPath.MatchString(value) && path.Clean(value) == value
}

func isS3Endpoint(value string) bool {
	address, ok := parseWebURL(value)
	return ok && address.User == nil && !strings.Contains(value, "$")
}

// list stores the distinct items of a list that is separated by commas.
func list(target *[]string, valid func(string) bool, advice string) parser {
	return func(value string) error {
		*target = nil
		for item := range strings.SplitSeq(value, ",") {
			item = strings.TrimSpace(item)
			if item == "" || slices.Contains(*target, item) {
				continue
			}
			if !valid(item) {
				return errors.New(advice)
			}
			*target = append(*target, item)
		}
		return nil
	}
}
