package settings

import (
	"errors"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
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
	return map[string]parser{
		"backup.paths": words(&b.Paths, func(word string) bool { return plainPath.MatchString(word) && path.Clean(word) == word },
			`give whole paths, separated by commas, with no "/" at the end and no character that a shell would need quoted`),
		"backup.s3_buckets":          words(&b.Buckets, bucketName.MatchString, "give the names of buckets, separated by commas"),
		"backup.s3_credentials_file": absolutePath(&b.S3CredentialsFile),
		"backup.s3_region": func(value string) error {
			b.S3Region = value
			if !regionName.MatchString(value) {
				return errors.New("give a region such as eu-west-1")
			}
			return nil
		},
		"backup.s3_endpoint": func(value string) error {
			parsed, err := url.Parse(value)
			if value != "" && (err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" || parsed.User != nil || strings.Contains(value, "$")) {
				return errors.New("give an address such as https://s3.example.com, and the keys in backup.s3_credentials_file")
			}
			return text(&b.S3Endpoint)(value)
		},
	}
}

func words(target *[]string, valid func(string) bool, advice string) parser {
	return func(value string) error {
		*target = nil
		for word := range strings.SplitSeq(value, ",") {
			word = strings.TrimFunc(word, unicode.IsSpace)
			if word != "" && !valid(word) {
				return errors.New(advice)
			} else if word != "" && !slices.Contains(*target, word) {
				*target = append(*target, word)
			}
		}
		return nil
	}
}
