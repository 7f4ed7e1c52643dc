// Package disk holds the file operations that must survive a crash or a full disk.
package disk

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

// Write replaces a file in one step, so a reader sees the old content or the new and never half of it.
// A file that already has this content is left alone.
func Write(path string, content []byte, mode fs.FileMode) error {
	old, err := os.ReadFile(path)
	if err == nil && bytes.Equal(old, content) {
		return os.Chmod(path, mode)
	}
	return Replace(path, mode, func(out io.Writer) error {
		_, err := out.Write(content)
		return err
	})
}

// Replace is Write for content that is streamed. The old file stays if write fails.
func Replace(path string, mode fs.FileMode, write func(io.Writer) error) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	// renameio.WriteFile would keep the old file's mode, and so put a secret into a file that others can read.
	pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(dir), renameio.WithStaticPermissions(mode))
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }()
	if err := write(pending); err != nil {
		return err
	}
	return pending.CloseAtomicallyReplace()
}

// RequireFree fails unless the disk that holds dir has at least the given bytes free.
func RequireFree(dir string, needed uint64) error {
	var stat syscall.Statfs_t
	if err := syscall.Statfs(dir, &stat); err != nil {
		return fmt.Errorf("read the free space of %s: %w", dir, err)
	}
	free := stat.Bavail * uint64(stat.Bsize)
	if free < needed {
		return fmt.Errorf("%s has %s free and needs %s: %w", dir, humanize.Bytes(free), humanize.Bytes(needed), syscall.ENOSPC)
	}
	return nil
}

// Lock takes an exclusive lock that ends with the process. It calls waiting once if it has to wait.
func Lock(ctx context.Context, path string, waiting func()) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(path)
	held, err := lock.TryLock()
	if err == nil && !held {
		waiting()
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return func() { _ = lock.Unlock() }, nil
}
