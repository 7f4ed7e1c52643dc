package component

import (
	"archive/tar"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/klauspost/compress/gzip"
)

// Tarball is a Solr distribution of the user's own.
type Tarball struct {
	File string
}

// OwnSolr is the distribution in a tarball. digest comes from InspectSolr.
func OwnSolr(file, digest string) Component {
	return Component{Name: "solr", Version: digest, Source: Tarball{File: file}}
}

func (Tarball) diskNeeded() uint64 { return 1e9 }

func (Tarball) locate(dir string) Location {
	return Location{Root: dir, Program: filepath.Join(dir, "bin/solr")}
}

func (s Tarball) install(ctx context.Context, job installation) error {
	unpacked := filepath.Join(job.dir+".work", "unpacked")
	if err := os.Mkdir(unpacked, 0o755); err != nil {
		return err
	}
	command := exec.CommandContext(ctx, "tar", "--extract", "--gzip", "--no-same-owner", "--file", s.File, "--directory", unpacked)
	command.Stdout, command.Stderr = job.log, job.log
	if err := command.Run(); err != nil {
		return err
	}
	programs, _ := fs.Glob(os.DirFS(unpacked), "*/bin/solr")
	if len(programs) != 1 {
		return errors.New("it does not have one top folder with bin/solr")
	}
	return os.Rename(filepath.Join(unpacked, programs[0], "../.."), job.dir)
}

var coreJar = regexp.MustCompile(`^(?:\./)?[^/.][^/]*/server/solr-webapp/webapp/WEB-INF/lib/solr-core-((\d+)\.\d+\.\d+[\w.-]*)\.jar$`)

// InspectSolr reads a tarball through, and returns the version of Solr in it and a short digest.
func InspectSolr(path string) (version, digest string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", "", err
	}
	defer file.Close()
	refuse := func(cause any) (string, string, error) {
		const advice = "give the .tgz of a binary release of Solr 9 or 10, or one that is laid out as those are"
		return "", "", fmt.Errorf("%s cannot be used (%v); %s", path, cause, advice)
	}
	hash := sha256.New()
	content, err := gzip.NewReader(io.TeeReader(file, hash))
	if err != nil {
		return refuse("it is not gzipped")
	}
	var found []string
	archive := tar.NewReader(content)
	header, err := archive.Next()
	for ; err == nil; header, err = archive.Next() {
		match := coreJar.FindStringSubmatch(header.Name)
		if match != nil {
			found = match
		}
	}
	if errors.Is(err, io.EOF) {
		// The digest and gzip's checksum need the bytes after the last file too.
		_, err = io.Copy(io.Discard, content)
	}
	switch {
	case err != nil:
		return refuse(fmt.Errorf("it is damaged or cut short: %w", err))
	case found == nil:
		return refuse("its top folder has no server/solr-webapp with a solr-core jar")
	case found[2] != "9" && found[2] != "10":
		return refuse("it has Solr " + found[1])
	}
	return found[1], fmt.Sprintf("%.8x", hash.Sum(nil)), nil
}
