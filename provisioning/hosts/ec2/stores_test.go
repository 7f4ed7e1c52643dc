package ec2

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

const (
	instanceStore = "Amazon EC2 NVMe Instance Storage        \n"
	ebsVolume     = "Amazon Elastic Block Store              \n"
	diskSize      = 16 << 20
)

// machineDisks shows mount-stores.sh only the loop devices that it has made, under the models of EC2's disks.
type machineDisks struct {
	t                *testing.T
	sysBlock, folder string
	stores           int
}

func newDisks(t *testing.T) *machineDisks {
	if unix.Access("/dev/loop-control", unix.W_OK) != nil || os.Geteuid() != 0 {
		t.Skip("making and mounting loop devices needs root")
	}
	return &machineDisks{t: t, sysBlock: t.TempDir(), folder: t.TempDir()}
}

func (m *machineDisks) command(args ...string) (string, error) {
	command := exec.Command(args[0], args[1:]...) //nolint:noctx // Clean-ups run after the test's context has ended.
	command.Env = append(os.Environ(), "HELIO_SYS_BLOCK="+m.sysBlock)
	output, err := command.CombinedOutput()
	return strings.TrimSpace(string(output)), err
}

func (m *machineDisks) must(args ...string) string {
	m.t.Helper()
	output, err := m.command(args...)
	if err != nil {
		m.t.Fatalf("%.60q: %v\n%s", args, err, output)
	}
	return output
}

func (m *machineDisks) attach(model string) (device string) {
	file := filepath.Join(m.t.TempDir(), "disk")
	check(m.t, errors.Join(os.WriteFile(file, nil, 0o600), os.Truncate(file, diskSize)))
	device = m.must("losetup", "--find", "--show", file)
	m.t.Cleanup(func() {
		_, _ = m.command("umount", "--all-targets", device)
		m.must("losetup", "--detach", device)
	})
	dir := filepath.Join(m.sysBlock, filepath.Base(device), "device")
	check(m.t, errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(dir+"/model", []byte(model), 0o644)))
	if model == instanceStore {
		m.stores++
	}
	return device
}

func (m *machineDisks) script() []string {
	return []string{"sh", "-c", mountStoresScript, "sh", fmt.Sprint(m.stores), m.folder}
}

func (m *machineDisks) write(device string, offset int64, content []byte) {
	file, err := os.OpenFile(device, os.O_WRONLY|os.O_SYNC, 0)
	check(m.t, err)
	defer file.Close()
	_, err = file.WriteAt(content, offset)
	check(m.t, err)
}

func (m *machineDisks) digest(device string) [sha256.Size]byte {
	content, err := os.ReadFile(device)
	check(m.t, err)
	return sha256.Sum256(content)
}

func TestStoresSurviveARebootAndComeBackAfterAStop(t *testing.T) {
	m := newDisks(t)
	first, second := m.attach(instanceStore), m.attach(instanceStore)
	both := fmt.Sprintf("mounted %[1]s/store-1\nmounted %[1]s/store-2", m.folder)
	mountedAt := func(store string) string {
		return m.must("findmnt", "--noheadings", "--output", "SOURCE", m.folder+store)
	}
	index := m.folder + "/store-1/index"
	equal(t, "the first run", m.must(m.script()...), both)
	check(t, os.WriteFile(index, []byte("segments"), 0o600))
	if mountedAt("/store-1") != first {
		first, second = second, first
	}
	equal(t, "a second run", m.must(m.script()...), both)
	equal(t, "the mounts", []string{mountedAt("/store-1"), mountedAt("/store-2")}, []string{first, second})

	// A reboot that gives the disks each other's names, and blanks one.
	m.must("umount", first, second)
	content, err := os.ReadFile(first)
	check(t, err)
	m.write(second, 0, content)
	m.write(first, 0, make([]byte, diskSize))
	equal(t, "after a reboot", m.must(m.script()...), both)
	kept, _ := os.ReadFile(index)
	equal(t, "the data and its disk", []string{string(kept), mountedAt("/store-1")}, []string{"segments", second})

	m.must("umount", first, second)
	m.write(first, 0, make([]byte, diskSize))
	m.write(second, 0, make([]byte, diskSize))
	equal(t, "after a stop", m.must(m.script()...), both)
	check(t, os.WriteFile(index, nil, 0o600))
}

func TestOnlyABlankInstanceStoreIsFormatted(t *testing.T) {
	for name, test := range map[string]struct {
		model, said string
		fill        func(m *machineDisks, device string)
	}{
		"a blank EBS volume": {ebsVolume, "", func(*machineDisks, string) {}},
		"a file system": {instanceStore, "has a signature: ext2", func(m *machineDisks, device string) {
			m.must("mkfs.ext2", "-q", "-L", "helio-store-x", device)
		}},
		"swap": {instanceStore, "has a signature: swap", func(m *machineDisks, device string) { m.must("mkswap", device) }},
		"a partition table": {instanceStore, "has a signature: dos", func(m *machineDisks, device string) {
			m.write(device, 446, binary.LittleEndian.AppendUint64([]byte{0, 0, 0, 0, 0x83, 0, 0, 0}, 4096<<32|2048))
			m.write(device, 510, []byte{0x55, 0xaa})
		}},
		"a partition without a table": {instanceStore, "has partitions", func(m *machineDisks, device string) {
			m.must("addpart", device, "1", "2048", "4096")
			m.t.Cleanup(func() { m.must("delpart", device, "1") })
		}},
		"a mount without a signature": {instanceStore, "is mounted", func(m *machineDisks, device string) {
			m.must("mount", "-t", "tmpfs", device, m.folder)
			m.t.Cleanup(func() { m.must("umount", m.folder) })
		}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newDisks(t)
			device := m.attach(test.model)
			test.fill(m, device)
			before, want := m.digest(device), ""
			if test.said != "" {
				want = "skipped " + device + " " + test.said
			}
			equal(t, "the report", m.must(m.script()...), want)
			equal(t, "the disk's content", m.digest(device), before)
		})
	}
}

func TestAStoreHidesNoFiles(t *testing.T) {
	m := newDisks(t)
	m.attach(instanceStore)
	check(t, os.MkdirAll(m.folder+"/store-1/index", 0o755))
	said, err := m.command(m.script()...)
	mentions(t, fmt.Sprint(said, err), "is not empty", "exit status 1")
	_, err = os.Stat(m.folder + "/store-1/index")
	check(t, err)
}
