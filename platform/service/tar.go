package service

import (
	"archive/tar"
	"io"
	"io/fs"
	"path"
	"time"
)

// WriteTar writes files as a tar archive, in the folder dir or, if that is "", at the top.
func WriteTar(out io.Writer, dir string, files []File) error {
	archive := tar.NewWriter(out)
	for _, file := range files {
		if err := AddToTar(archive, path.Join(dir, file.Name), file.Mode(), file.Content); err != nil {
			return err
		}
	}
	return archive.Close()
}

// AddToTar adds a file to an archive, or a folder if the mode says so.
func AddToTar(archive *tar.Writer, name string, mode fs.FileMode, content []byte) error {
	// tar rounds to the nearest second, and then warns of a time in the future.
	header := &tar.Header{Name: name, Mode: int64(mode.Perm()), Size: int64(len(content)), ModTime: time.Now().Truncate(time.Second)}
	if mode.IsDir() {
		header.Typeflag = tar.TypeDir
	}
	if err := archive.WriteHeader(header); err != nil {
		return err
	}
	_, err := archive.Write(content)
	return err
}
