package patch

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"helioscope/platform/cluster"
)

const (
	webappLib   = "server/solr-webapp/webapp/WEB-INF/lib"
	maxJarBytes = 512 << 20
)

var (
	// jarFolders includes those of Log4j and Jetty, which a jar inside the web application would not replace.
	jarFolders    = []string{webappLib, "server/lib/ext", "server/lib"}
	jarName       = regexp.MustCompile(`^\w[\w.+-]{0,199}\.jar$`)
	versionSuffix = regexp.MustCompile(`(-\d.*)?\.jar$`)
)

// File is a jar that the user has given.
type File struct {
	Name    string
	Content []byte
}

// Read reads some jars, and checks that each is whole.
func Read(paths []string) (files []File, _ error) {
	for _, jarPath := range paths {
		file := File{Name: filepath.Base(jarPath)}
		info, err := os.Stat(jarPath)
		switch {
		case err != nil:
			return nil, err
		case !jarName.MatchString(file.Name):
			return nil, fmt.Errorf(`%q cannot name a jar: end it in .jar, and use letters, digits, ".", "+", "-" and "_"`, file.Name)
		case !info.Mode().IsRegular() || info.Size() > maxJarBytes:
			return nil, fmt.Errorf("%s is not a file of up to %d MiB", jarPath, maxJarBytes>>20)
		case slices.ContainsFunc(files, func(other File) bool { return artifact(other.Name) == artifact(file.Name) }):
			return nil, fmt.Errorf("two of the jars are %s; give one of them", artifact(file.Name))
		}
		file.Content, err = os.ReadFile(jarPath)
		if err != nil {
			return nil, err
		}
		if err := checkArchive(file.Content); err != nil {
			return nil, fmt.Errorf("%s is damaged or is no jar (%w); build or download it again", jarPath, err)
		}
		files = append(files, file)
	}
	return files, nil
}

// checkArchive reads every entry, which verifies its checksum. It unpacks only so much, as an archive may be a zip bomb.
func checkArchive(content []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return err
	}
	room := int64(4 * maxJarBytes)
	for _, entry := range archive.File {
		unpacked, err := entry.Open()
		if err != nil {
			return err
		}
		size, err := io.Copy(io.Discard, io.LimitReader(unpacked, room))
		if err != nil {
			return err
		}
		room -= size
	}
	return nil
}

func (f File) digest() string { return fmt.Sprintf("%x", sha256.Sum256(f.Content)) }

// artifact is a jar's name without its version.
func artifact(name string) string { return versionSuffix.ReplaceAllString(path.Base(name), "") }

// installed lists the jars of a distribution after some patches.
func installed(distribution fs.FS, patches []cluster.Patch) (paths []string) {
	for _, folder := range jarFolders {
		found, _ := fs.Glob(distribution, folder+"/*.jar")
		paths = append(paths, found...)
	}
	for _, patch := range patches {
		for _, jar := range patch.Jars {
			paths = append(slices.DeleteFunc(paths, func(jarPath string) bool { return jarPath == jar.Replaces }), jar.Path)
		}
	}
	return paths
}

// place puts a jar where the installed jar of the same artifact is, or else into the web application.
func place(file File, installed []string) (cluster.Jar, error) {
	candidates := slices.DeleteFunc(slices.Clone(installed), func(jarPath string) bool { return artifact(jarPath) != artifact(file.Name) })
	exact := slices.IndexFunc(candidates, func(jarPath string) bool { return path.Base(jarPath) == file.Name })
	if exact >= 0 {
		candidates = candidates[exact : exact+1]
	}
	jar := cluster.Jar{Path: path.Join(webappLib, file.Name), Digest: file.digest()}
	if len(candidates) > 1 {
		return jar, fmt.Errorf("%s could replace any of %s; give it the name of the one that it should",
			file.Name, strings.Join(candidates, ", "))
	}
	if len(candidates) == 1 {
		jar.Replaces = candidates[0]
		jar.Path = path.Join(path.Dir(jar.Replaces), file.Name)
	}
	return jar, nil
}

// describe says in words what a jar does to the distribution.
func describe(jar cluster.Jar) string {
	if jar.Replaces == "" {
		return "add " + jar.Path
	}
	return fmt.Sprintf("replace %s with %s", jar.Replaces, path.Base(jar.Path))
}
