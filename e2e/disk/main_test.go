//go:build e2e

// These tests share one meta node whose home is on a small tmpfs, which they fill. Each leaves it healthy, so they pass in any order.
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

	"helioscope/e2e/stack"
	"helioscope/platform/component"
)

const diskSize = 2 << 30

var (
	node  stack.MetaNode
	pager stack.Pager
	// receiver is the pager's server.
	receiver *httptest.Server
	// skipReason is set where no tmpfs can be mounted.
	skipReason string
)

var check, await = stack.Check, stack.Await

func TestMain(m *testing.M) {
	code, err := run(m)
	if err != nil {
		log.Fatal(err)
	}
	os.Exit(code)
}

func run(m *testing.M) (code int, err error) {
	node.Home, err = stack.NewHome()
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.Remove(node.Dir)) }()
	err = syscall.Mount("tmpfs", node.Dir, "tmpfs", 0, fmt.Sprintf("size=%d,mode=700", diskSize))
	if errors.Is(err, syscall.EPERM) {
		skipReason = "mounting a small disk needs root"
		return m.Run(), nil
	}
	if err != nil {
		return 0, fmt.Errorf("mount a tmpfs on %s: %w", node.Dir, err)
	}
	defer func() {
		_, destroyErr := node.Run("destroy", "--all", "--yes")
		err = errors.Join(err, destroyErr, syscall.Unmount(node.Dir, syscall.MNT_DETACH))
	}()
	receiver = httptest.NewServer(&pager)
	defer receiver.Close()
	return m.Run(), nil
}

// createMeta waits for the first test, so that a run of another package's tests does not pay for it.
var createMeta = sync.OnceValue(func() (err error) {
	create := []string{"meta", "new", "meta", "--set", "prometheus.scrape_interval=1s"}
	if component.OnSystem(component.Alertmanager) {
		create = append(create, "--set", "alerting.webhook_url="+receiver.URL+"/webhook", "--set", "alerting.group_wait=1s")
	}
	if _, err := node.Run(create...); err != nil {
		return err
	}
	node.Meta, err = node.Load("meta")
	return err
})

// needMeta begins every test. When that ends, however it ends, the meta node is whole again.
func needMeta(t *testing.T) {
	t.Helper()
	if skipReason != "" {
		t.Skip(skipReason)
	}
	check(t, createMeta())
	t.Cleanup(func() { node.Restore(t) })
}
