package component

import (
	"archive/tar"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/klauspost/compress/gzip"

	"helioscope/platform/disk"
	"helioscope/platform/progress"
)

// HostCache is where hosts and images keep their components. It belongs to root, so that no service can change one.
var HostCache = Cache{Dir: "/opt/helio"}

// excluded are left out of an archive. Apart from the marker, they are files that only a developer needs.
var excluded = []string{completeMarker, "lib/jvm/jmods", "lib/jvm/lib/src.zip", "include", "share/man", "share/doc"}

// Packable tells whether a component reaches a host as an archive.
func (c Component) Packable() bool {
	switch c.Source.(type) {
	case Debian, Maker, Self, Overlay:
		return false
	}
	return true
}

// Pack returns the path of a component's archive, which works when it is unpacked into its folder in HostCache.
func (c Cache) Pack(ctx context.Context, component Component, report *progress.Reporter) (string, error) {
	c.forHosts = true
	dir := c.dirOf(component)
	archive := dir + ".tar.gz"
	unlock, err := disk.Lock(ctx, dir+".lock", func() { report.Say("Waiting for another helio that is packing %s", component) })
	if err != nil {
		return "", err
	}
	defer unlock()
	if _, err := os.Stat(archive); !errors.Is(err, fs.ErrNotExist) {
		return archive, err
	}
	if err := c.Install(ctx, component, report); err != nil {
		return "", err
	}
	err = report.During("Packing "+component.String(), func() error {
		return disk.Replace(archive, 0o644, func(out io.Writer) error { return pack(ctx, dir, out) })
	})
	if err != nil {
		return "", err
	}
	return archive, os.RemoveAll(dir)
}

func pack(ctx context.Context, dir string, out io.Writer) error {
	compressed, _ := gzip.NewWriterLevel(out, gzip.BestSpeed)
	archive := tar.NewWriter(compressed)
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || ctx.Err() != nil:
			return errors.Join(err, ctx.Err())
		case !slices.Contains(excluded, name):
			return addFile(archive, dir, name, entry)
		case entry.IsDir():
			return fs.SkipDir
		}
		return nil
	})
	return errors.Join(err, archive.Close(), compressed.Close())
}

// addFile lets everyone read a file and only root write it, whatever the umask was here.
func addFile(archive *tar.Writer, dir, name string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if err != nil {
		return err
	}
	link, _ := os.Readlink(filepath.Join(dir, name))
	header, err := tar.FileInfoHeader(info, link)
	if err != nil {
		return err
	}
	header.Name, header.Mode = name, 0o644
	header.Uid, header.Gid, header.Uname, header.Gname = 0, 0, "", ""
	if info.Mode()&0o100 != 0 {
		header.Mode = 0o755
	}
	if err := archive.WriteHeader(header); err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(archive, file)
	return err
}
