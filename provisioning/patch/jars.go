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
	// Log4j and Jetty are outside the web application, where a jar inside it would not replace them.
	jarFolders = []string{webappLib, "server/lib/ext", "server/lib"}
	jarName    = regexp.MustCompile(`^\w[\w.+-]{0,199}\.jar$`)
	version    = regexp.MustCompile(`(-\d.*)?\.jar$`)
)

// File is a jar that the user has given.
type File struct {
	Name    string
	Content []byte
}

// Read reads some jars, and checks that each is whole.
func Read(paths []string) (files []File, _ error) {
	for _, at := range paths {
		file := File{Name: filepath.Base(at)}
		info, err := os.Stat(at)
		switch {
		case err != nil:
			return nil, err
		case !jarName.MatchString(file.Name):
			return nil, fmt.Errorf(`%q cannot name a jar: end it in .jar, and use letters, digits, ".", "+", "-" and "_"`, file.Name)
		case !info.Mode().IsRegular() || info.Size() > maxJarBytes:
			return nil, fmt.Errorf("%s is not a file of up to %d MiB", at, maxJarBytes>>20)
		case slices.ContainsFunc(files, func(other File) bool { return artifact(other.Name) == artifact(file.Name) }):
			return nil, fmt.Errorf("two of the jars are %s; give one of them", artifact(file.Name))
		}
		file.Content, err = os.ReadFile(at)
		if err != nil {
			return nil, err
		}
		if err := checkArchive(file.Content); err != nil {
			return nil, fmt.Errorf("%s is damaged or is no jar (%w); build or download it again", at, err)
		}
		files = append(files, file)
	}
	return files, nil
}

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
func artifact(name string) string { return version.ReplaceAllString(path.Base(name), "") }

// installed lists the jars of a distribution after some patches.
func installed(distribution fs.FS, patches []cluster.Patch) (paths []string) {
	for _, folder := range jarFolders {
		found, _ := fs.Glob(distribution, folder+"/*.jar")
		paths = append(paths, found...)
	}
	for _, patch := range patches {
		for _, jar := range patch.Jars {
			paths = append(slices.DeleteFunc(paths, func(at string) bool { return at == jar.Replaces }), jar.Path)
		}
	}
	return paths
}

// place puts a jar where its namesake is, or else into the web application.
func place(file File, installed []string) (cluster.Jar, error) {
	namesakes := slices.DeleteFunc(slices.Clone(installed), func(at string) bool { return artifact(at) != artifact(file.Name) })
	exact := slices.IndexFunc(namesakes, func(at string) bool { return path.Base(at) == file.Name })
	if exact >= 0 {
		namesakes = namesakes[exact : exact+1]
	}
	switch len(namesakes) {
	case 0:
		return cluster.Jar{Path: path.Join(webappLib, file.Name), Digest: file.digest()}, nil
	case 1:
		return cluster.Jar{Path: path.Join(path.Dir(namesakes[0]), file.Name), Digest: file.digest(), Replaces: namesakes[0]}, nil
	}
	return cluster.Jar{}, fmt.Errorf("%s could replace any of %s; give it the name of the one that it should", file.Name, strings.Join(namesakes, ", "))
}

// Describe says in words what a jar does to the distribution.
func Describe(jar cluster.Jar) string {
	if jar.Replaces == "" {
		return "add " + jar.Path
	}
	return fmt.Sprintf("replace %s with %s", jar.Replaces, path.Base(jar.Path))
}
