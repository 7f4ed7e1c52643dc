//go:build e2e

package disk

import (
	"os"
	"sync"
	"syscall"
	"testing"
	"time"
)

// fillDisk takes the disk's free space but for leave bytes, as another program would. With 0 it also takes whatever
// is freed later. The space comes back when free is called, or else when the test ends.
func fillDisk(t *testing.T, leave int64) (free func()) {
	t.Helper()
	filler, err := os.CreateTemp(node.Dir, "filler")
	check(t, err)
	size := max(0, freeBytes(t)-leave-(8<<20))
	if size > 0 {
		check(t, syscall.Fallocate(int(filler.Fd()), 0, 0, size))
	}
	page := make([]byte, 4096)
	topUp := func() {
		for freeBytes(t) > leave {
			if _, err := filler.WriteAt(page, size); err != nil {
				return
			}
			size += int64(len(page))
		}
	}
	topUp()
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for leave == 0 {
			select {
			case <-stop:
				return
			case <-time.After(5 * time.Millisecond):
				topUp()
			}
		}
	}()
	free = sync.OnceFunc(func() {
		close(stop)
		<-stopped
		check(t, filler.Close(), os.Remove(filler.Name()))
	})
	t.Cleanup(free)
	return free
}

func freeBytes(t *testing.T) int64 {
	var stat syscall.Statfs_t
	if err := syscall.Statfs(node.Dir, &stat); err != nil {
		t.Error(err)
	}
	return int64(stat.Bavail) * stat.Bsize
}
