//go:build hosts

package hosts

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"

	"helioscope/e2e/stack"
)

// machine is a Debian host with systemd and sshd, under systemd-nspawn. Its disk is an overlay on the shared base.
type machine struct {
	shell
	root string
	// init is the pid of its systemd, while it runs.
	init     string
	powerOff func()
}

func newMachine(t *testing.T) *machine { return newMachineOn(t, "host") }

func newMachineOn(t *testing.T, system string) *machine {
	base, dir := debian(t), t.TempDir()
	m := &machine{shell: withTools("SYSTEMD_NSPAWN_UNIFIED_HIERARCHY=1"), root: dir + "/root"}
	check(t, os.Mkdir(m.root, 0o755), os.Mkdir(dir+"/changes", 0o755), os.Mkdir(dir+"/work", 0o755))
	layers := fmt.Sprintf("lowerdir=%s,upperdir=%[2]s/changes,workdir=%[2]s/work", base+"/"+system, dir)
	check(t, unix.Mount("overlay", m.root, "overlay", 0, layers))
	t.Cleanup(func() { check(t, unix.Unmount(m.root, unix.MNT_DETACH)) })
	m.write(t, "/etc/hostname", "machine\n")
	m.write(t, "/etc/hosts", "127.0.0.1 localhost machine\n")
	return m
}

func (m *machine) write(t *testing.T, path, content string) {
	check(t, os.MkdirAll(filepath.Dir(m.root+path), 0o755), os.WriteFile(m.root+path, []byte(content), 0o644))
}

// boot starts the machine in a cgroup of its own, so that its systemd has nothing of this machine's to manage.
func (m *machine) boot(t *testing.T, flags ...string) {
	var groups []string
	for _, hierarchy := range []string{"/sys/fs/cgroup", "/sys/fs/cgroup/unified", "/sys/fs/cgroup/systemd"} {
		if _, err := os.Stat(hierarchy + "/cgroup.procs"); err == nil {
			group, err := os.MkdirTemp(hierarchy, "helio-test-")
			check(t, err, os.Chmod(group, 0o755))
			t.Cleanup(func() { removeCgroup(group) })
			groups = append(groups, group)
		}
	}
	const join = `for group in $GROUPS_TO_JOIN; do echo $$ >"$group/cgroup.procs"; done; exec "$@"`
	var pid int
	pid, m.powerOff = m.daemon(t, append([]string{
		"GROUPS_TO_JOIN=" + strings.Join(groups, " "), "sh", "-ec", join, "sh",
		"systemd-nspawn", "--boot", "--register=no", "--keep-unit", "--console=pipe", "--link-journal=no",
		"--directory", m.root, "--machine", filepath.Base(groups[0]),
	}, flags...)...)
	t.Cleanup(func() {
		if t.Failed() {
			journal, _ := m.tryInside("journalctl --no-pager | grep -vE ' (sudo|runuser|sshd-session)\\[' | tail -n 40")
			t.Log(journal)
		}
	})
	await(t, func() error {
		child, err := m.try("pgrep", "--parent", fmt.Sprint(pid), "--exact", "systemd")
		m.init = strings.TrimSpace(child)
		if err != nil {
			return err
		}
		// "degraded" is as usual in a container, and exits 1.
		state, _ := m.tryInside("systemctl is-system-running | sed s/degraded/running/")
		return stack.Equal("the system", state, "running\n")
	})
}

func removeCgroup(group string) {
	var dirs []string
	_ = filepath.WalkDir(group, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			dirs = append(dirs, path)
		}
		return nil
	})
	for _, dir := range slices.Backward(dirs) {
		_ = os.Remove(dir)
	}
}

// tryInside runs a script as the machine's root.
func (m *machine) tryInside(script string) (string, error) {
	return shell{}.try("nsenter", "--target", m.init, "--all", "env", "-i", "PATH=/usr/sbin:/usr/bin", "sh", "-ec", script)
}

func (m *machine) inside(t *testing.T, script string) string {
	t.Helper()
	output, err := m.tryInside(script)
	check(t, err)
	return output
}

// openPorts lists the ports that listen beyond loopback, in order, and counts those that listen on it.
func (m *machine) openPorts(t *testing.T) (open []uint64, onLoopback int) {
	proc, err := procfs.NewFS("/proc/" + m.init)
	check(t, err)
	v4, err := proc.NetTCP()
	check(t, err)
	v6, _ := proc.NetTCP6()
	for _, socket := range append(v4, v6...) {
		const listening = 0x0A
		if socket.St == listening && socket.LocalAddr.IsLoopback() {
			onLoopback++
		} else if socket.St == listening {
			open = append(open, socket.LocalPort)
		}
	}
	slices.Sort(open)
	return open, onLoopback
}
