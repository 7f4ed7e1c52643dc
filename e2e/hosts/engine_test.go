//go:build hosts

package hosts

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// engine is a Docker daemon with its own data and socket. It leaves the machine's firewall and routes alone.
type engine struct {
	shell
	root string
	// namespace is the one that isolate gives it, where it publishes its ports.
	namespace
	stop func()
}

func startEngine(t *testing.T) *engine {
	// A socket's path may have 107 bytes, which t.TempDir would exceed.
	root, err := os.MkdirTemp("", "helio-engine-")
	check(t, err)
	e := &engine{shell: withTools("DOCKER_HOST=unix://"+root+"/socket", "DOCKER_CONFIG="+root+"/client", "DOCKER_BUILDKIT=0"), root: root}
	t.Cleanup(func() {
		for _, mounted := range []string{"/run/netns/default", "/data"} {
			_ = unix.Unmount(root+mounted, unix.MNT_DETACH)
		}
		check(t, os.RemoveAll(root))
	})
	check(t, os.WriteFile(root+"/daemon.json", []byte("{}"), 0o600))
	e.start(t)
	return e
}

func (e *engine) start(t *testing.T, prefix ...string) {
	_, e.stop = e.daemon(t, append(prefix, "dockerd", "--config-file="+e.root+"/daemon.json", "--log-level=error",
		"--data-root="+e.root+"/data", "--exec-root="+e.root+"/run", "--pidfile="+e.root+"/pid", "--host=unix://"+e.root+"/socket",
		"--iptables=false", "--ip-forward=false", "--ip-masq=false", "--bridge=none", "--exec-opt=native.cgroupdriver=cgroupfs")...)
	await(t, func() error {
		_, err := e.try("docker", "info")
		return err
	})
}

// isolate starts the engine again in a network namespace of its own, from which nothing can be downloaded.
func (e *engine) isolate(t *testing.T) {
	e.stop()
	e.namespace = newNamespace(t)
	e.start(t, e.within()...)
}
