package hostagent

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// window is how much of a file is mapped at a time, which bounds the memory for the kernel's answer.
const window = 256 << 20

var errNotOwner = errors.New("the kernel tells only a file's owner what is cached, so run the agent as Solr's user")

// measureFolder adds up the files of an index.
func measureFolder(dir string) (size, cached int64, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return 0, 0, err
	}
	resident := make([]byte, window/os.Getpagesize())
	for _, entry := range entries {
		if !entry.Type().IsRegular() {
			continue
		}
		fileSize, fileCached, err := measureFile(filepath.Join(dir, entry.Name()), resident)
		// A merge may have deleted it.
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return 0, 0, fmt.Errorf("%s: %w", dir, err)
		}
		size, cached = size+fileSize, cached+fileCached
	}
	return size, cached, nil
}

func measureFile(path string, resident []byte) (size, cached int64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, 0, errors.Unwrap(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return 0, 0, err
	}
	if !canUseMincore(path, info, os.Geteuid()) {
		return 0, 0, errNotOwner
	}
	for offset := int64(0); offset < info.Size(); offset += window {
		inWindow, err := measureWindow(file, offset, int(min(window, info.Size()-offset)), resident)
		if err != nil {
			return 0, 0, err
		}
		cached += int64(inWindow)
	}
	return info.Size(), cached, nil
}

// canUseMincore is false for a user who neither owns the file nor may write to it. Linux tells such a user that
// every page is cached.
func canUseMincore(path string, info fs.FileInfo, user int) bool {
	stat, known := info.Sys().(*syscall.Stat_t)
	return known && int(stat.Uid) == user || unix.Access(path, unix.W_OK) == nil
}

func measureWindow(file *os.File, offset int64, length int, resident []byte) (cached int, err error) {
	mapped, err := unix.Mmap(int(file.Fd()), offset, length, unix.PROT_NONE, unix.MAP_SHARED)
	if err != nil {
		return 0, fmt.Errorf("mmap: %w", err)
	}
	defer func() { _ = unix.Munmap(mapped) }()
	_, _, errno := unix.Syscall(unix.SYS_MINCORE,
		uintptr(unsafe.Pointer(&mapped[0])), uintptr(length), uintptr(unsafe.Pointer(&resident[0])))
	if errno != 0 {
		return 0, fmt.Errorf("mincore: %w", errno)
	}
	pageSize := os.Getpagesize()
	for page := 0; page*pageSize < length; page++ {
		if resident[page]&1 != 0 {
			cached += min(pageSize, length-page*pageSize)
		}
	}
	return cached, nil
}
