package service

import (
	"archive/tar"
	"io"
	"path"
	"time"
)

// WriteTar writes files as a tar archive, in the folder dir or, if that is "", at the top.
func WriteTar(out io.Writer, dir string, files []File) error {
	archive := tar.NewWriter(out)
	// tar rounds to the nearest second, and then warns of a time in the future.
	now := time.Now().Truncate(time.Second)
	for _, file := range files {
		header := &tar.Header{Name: path.Join(dir, file.Name), Mode: int64(file.Mode()), Size: int64(len(file.Content)), ModTime: now}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(file.Content); err != nil {
			return err
		}
	}
	return archive.Close()
}
