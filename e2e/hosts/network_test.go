//go:build hosts

package hosts

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"

	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/progress"
)

// network is an operator and some hosts on one bridge, with no way out.
type network struct {
	operator
	hosts map[string]*host
	// shared is a folder that every host has as /shared.
	shared string
}

// host is a machine with the system packages that helio needs, and a user admin who has sudo.
type host struct {
	*machine
	name, address string
	namespace     namespace
	flags         []string
}

const operatorAddress = "10.77.0.1"

// metaHost is the name of the host that a test puts its meta node on.
const metaHost = "watch"

func cache(t *testing.T) component.Cache {
	home, err := cluster.FindHome()
	check(t, err)
	return component.Cache{Dir: home.Cache}
}

// fetch gets components ready for hosts, which helio could not do from inside a namespace.
func fetch(t *testing.T, components ...component.Component) {
	for _, needed := range components {
		_, err := cache(t).Pack(t.Context(), needed, progress.New(io.Discard))
		check(t, err)
	}
}

func newNetwork(t *testing.T, names ...string) *network {
	debian(t)
	n := &network{operator: newOperator(t, newNamespace(t), "day-shift"), hosts: map[string]*host{}, shared: t.TempDir()}
	n.namespace.configure(t, "ip link add lan type bridge; ip address add %s/24 dev lan; ip link set lan up", operatorAddress)
	check(t, os.Mkdir(n.home+"/.ssh", 0o700), os.Chmod(n.shared, os.ModeSticky|0o777))
	makeKey(t, n.home+"/.ssh/id_ed25519")
	for _, name := range names {
		n.addHost(t, name)
	}
	t.Cleanup(func() {
		// After a failure each host shows its journal first, and then powers off.
		if t.Failed() {
			return
		}
		var stopping sync.WaitGroup
		for _, h := range n.hosts {
			stopping.Go(h.powerOff)
		}
		stopping.Wait()
	})
	return n
}

// makeKey returns the public half.
func makeKey(t *testing.T, path string) string {
	_ = os.Remove(path)
	withTools().run(t, "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", path)
	return strings.TrimSpace(read(t, path+".pub"))
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	return string(content)
}

// appendLine adds a line to one of the operator's files.
func (o operator) appendLine(t *testing.T, name, format string, args ...any) {
	file, err := os.OpenFile(o.home+"/"+name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	check(t, err)
	_, err = fmt.Fprintf(file, format+"\n", args...)
	check(t, err, file.Close())
}

// addHost boots a host, which the operator's ssh_config and known_hosts then have. It lasts as long as t.
func (n *network) addHost(t *testing.T, name string) *host {
	number := len(n.hosts) + 11
	address := fmt.Sprint("10.77.0.", number)
	h := &host{machine: newMachineOn(t, "host-with-packages"), name: name, address: address, namespace: newNamespace(t)}
	h.flags = []string{"--network-namespace-path", string(h.namespace), "--bind", n.shared + ":/shared"}
	if name == metaHost {
		// A meta node's size limits follow its disk's free space, and a new limit restarts services. On this machine's
		// disk, that space would change with whatever the other hosts and tests write.
		h.flags = append(h.flags, "--tmpfs", "/srv:size=8G,mode=755")
	}
	n.hosts[name] = h
	const plugIn = "ip link add host%[1]d type veth peer name eth0 netns %[2]s; ip link set host%[1]d master lan up"
	n.namespace.configure(t, plugIn, number, h.namespace)
	h.namespace.configure(t, "ip address add %s/24 dev eth0; ip link set eth0 up", h.address)
	h.write(t, "/etc/hostname", name+"\n")
	h.write(t, "/etc/hosts", "127.0.0.1 localhost "+name+"\n")
	h.write(t, "/etc/machine-id", fmt.Sprintf("%x\n", rand.Text()[:16]))
	h.write(t, "/etc/sudoers.d/admin", "admin ALL=(ALL) NOPASSWD: ALL\n")
	n.appendLine(t, ".ssh/config", "Host %s\n  HostName %s\n  User admin", name, h.address)
	n.appendLine(t, ".ssh/known_hosts", "%s %s", h.address, makeKey(t, h.root+"/etc/ssh/ssh_host_ed25519_key"))
	h.powerOn(t)
	h.addUser(t, "admin", read(t, n.home+"/.ssh/id_ed25519.pub"))
	return h
}

func (h *host) addUser(t *testing.T, user, key string) {
	const script = "useradd --create-home --password '*' %s; mkdir ~%[1]s/.ssh; echo '%s' >~%[1]s/.ssh/authorized_keys"
	h.inside(t, fmt.Sprintf(script, user, key))
}

// powerOn boots a host that is off. It stays on as long as t lasts, so give it the test that added the host.
func (h *host) powerOn(t *testing.T) { h.boot(t, h.flags...) }

// colleague is another operator, with a copy of this one's home as it is now.
func (n *network) colleague(t *testing.T, name string) operator {
	other := newOperator(t, n.namespace, name)
	shell{}.run(t, "cp", "--archive", n.home+"/.", other.home)
	return other
}
