package logstash

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"helioscope/platform/service"
)

const (
	authFile  = "collectd/auth"
	typesFile = "collectd/types.db"
)

// authEntry matches a line of collectd's auth file. Unlike collectd, Logstash's codec needs the space after the colon.
var authEntry = regexp.MustCompile(`(?m)^[^:#\s]+: \S`)

// collectdFiles returns the copies of what the collectd codec reads, and none if the protocol is off.
func collectdFiles(site service.Site, options Options) ([]service.File, error) {
	if options.CollectdAuthFile == "" {
		return nil, nil
	}
	if site.Ports["collectd"] == 0 {
		return nil, fmt.Errorf("logstash.collectd_auth_file is set, but %s has no collectd port", site.Name)
	}
	auth, err := os.ReadFile(options.CollectdAuthFile)
	if err != nil {
		return nil, fmt.Errorf("logstash.collectd_auth_file: %w", err)
	}
	if !authEntry.Match(auth) {
		return nil, fmt.Errorf(`logstash.collectd_auth_file: %s has no line of the form "USER: PASSWORD"`, options.CollectdAuthFile)
	}
	files := []service.File{{Name: authFile, Content: auth, Secret: true}}
	if options.SiteDir == "" {
		return files, nil
	}
	types, err := os.ReadFile(filepath.Join(options.SiteDir, "types.db"))
	if errors.Is(err, fs.ErrNotExist) {
		return files, nil
	}
	return append(files, service.File{Name: typesFile, Content: types}), err
}
