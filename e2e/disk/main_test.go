//go:build e2e

// These tests share one meta node whose home is on a small tmpfs, which they fill. Each leaves it healthy.
package disk

import (
	"errors"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"sync"
	"syscall"
	"testing"
	"time"

	"helioscope/e2e/stack"
	"helioscope/platform/cluster"
	"helioscope/platform/component"
)

const (
	// timeout ends a hung test, and says nothing about speed.
	timeout  = 3 * time.Minute
	diskSize = 2 << 30
)

var (
	home *stack.Home
	meta *cluster.Cluster
	// receiver gets the pages.
	receiver *httptest.Server
	// skipReason is set where no tmpfs can be mounted.
	skipReason string
)

func TestMain(m *testing.M) {
	code, err := run(m)
	if err != nil {
		log.Fatal(err)
	}
	os.Exit(code)
}

func run(m *testing.M) (code int, err error) {
	home, err = stack.NewHome()
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.Remove(home.Dir)) }()
	err = syscall.Mount("tmpfs", home.Dir, "tmpfs", 0, fmt.Sprintf("size=%d,mode=700", diskSize))
	if errors.Is(err, syscall.EPERM) {
		skipReason = "mounting a small disk needs root"
		return m.Run(), nil
	}
	if err != nil {
		return 0, fmt.Errorf("mount a tmpfs on %s: %w", home.Dir, err)
	}
	defer func() {
		_, destroyErr := home.Run("destroy", "--all", "--yes")
		err = errors.Join(err, destroyErr, syscall.Unmount(home.Dir, syscall.MNT_DETACH))
	}()
	receiver = httptest.NewServer(pages)
	defer receiver.Close()
	return m.Run(), nil
}

// createMeta waits for the first test, so that a run of another package's tests does not pay for it.
var createMeta = sync.OnceValue(func() (err error) {
	create := []string{"meta", "new", "meta", "--set", "prometheus.scrape_interval=1s"}
	if component.OnSystem(component.Alertmanager) {
		create = append(create, "--set", "alerting.webhook_url="+receiver.URL, "--set", "alerting.group_wait=1s")
	}
	if _, err := home.Run(create...); err != nil {
		return err
	}
	meta, err = home.Load("meta")
	return err
})

// needMeta begins every test.
func needMeta(t *testing.T) {
	t.Helper()
	if skipReason != "" {
		t.Skip(skipReason)
	}
	check(t, createMeta())
}

// fillDisk takes the disk's free space but for leave bytes, as another program would. With 0 it also takes whatever
// is freed later. The space comes back when free is called, or else when the test ends.
func fillDisk(t *testing.T, leave int64) (free func()) {
	t.Helper()
	filler, err := os.CreateTemp(home.Dir, "filler")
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
	freed := false
	free = func() {
		if freed {
			return
		}
		freed = true
		close(stop)
		<-stopped
		check(t, errors.Join(filler.Close(), os.Remove(filler.Name())))
	}
	t.Cleanup(free)
	return free
}

func freeBytes(t *testing.T) int64 {
	var stat syscall.Statfs_t
	if err := syscall.Statfs(home.Dir, &stat); err != nil {
		t.Error(err)
	}
	return int64(stat.Bavail) * stat.Bsize
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func await(t *testing.T, condition func() error) {
	t.Helper()
	check(t, stack.Await(timeout, condition))
}

func helio(t *testing.T, args ...string) stack.Result {
	t.Helper()
	result, err := home.Run(args...)
	check(t, err)
	return result
}

// awaitHealthy waits until `helio status` finds nothing wrong.
func awaitHealthy(t *testing.T) {
	t.Helper()
	await(t, func() error {
		_, err := home.Run("status")
		return err
	})
}

// hasCount fails unless the store has that many events for a query.
func hasCount(query string, want int) error {
	result, err := home.Run("logs", "search", "--count", "--", query)
	if err != nil {
		return err
	}
	return stack.Equal(query, result.Stdout, fmt.Sprintln(want))
}
