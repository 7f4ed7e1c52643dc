//go:build hosts

package hosts

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"helioscope/e2e/stack"
	"helioscope/platform/cluster"
	"helioscope/provisioning/hostexec"
)

func TestLoggingIn(t *testing.T) {
	alongside(t)
	n := newNetwork(t, "gate", "inner")
	gate, inner := n.hosts["gate"], n.hosts["inner"]
	gate.addUser(t, "guest", read(t, n.home+"/.ssh/id_ed25519.pub"))
	makeKey(t, n.home+"/other-key")
	n.appendLine(t, "changed_hosts", "%s %s", gate.address, makeKey(t, n.home+"/old-host-key"))
	n.appendLine(t, "bare_config", "IdentitiesOnly yes")

	t.Run("each fault names the host, the cause and the next step, and records nothing", func(t *testing.T) {
		withOtherKey := "{host: admin@" + gate.address + ", identity_file: other-key, ssh_config: bare_config}"
		for entry, want := range map[string][]string{
			withOtherKey:       {gate.address, "refused user admin", "other-key"},
			"admin@10.77.0.99": {"10.77.0.99", "cannot be reached", "is up"},
			"gate:2222":        {"gate", "connection refused"},
			"{host: gate, known_hosts: changed_hosts}": {"gate", "key has changed", "changed_hosts:1", "ssh-keygen"},
			"{host: gate, known_hosts: no_hosts}":      {"gate", "is not known", "SHA256:"},
			"guest@gate":                               {"gate", "sudo refused user guest", "NOPASSWD"},
			"{host: gate, disks: /mnt/absent}":         {"gate", "no folder /mnt/absent"},
			"'gate;touch /tmp/x'":                      {"inventory.yaml:2", "cannot name a host"},
			"'$(touch x)@gate'":                        {"inventory.yaml:2", "cannot name a user"},
		} {
			check(t, os.WriteFile(n.home+"/inventory.yaml", fmt.Appendf(nil, "clusters:\n  zk: [%s]\n", entry), 0o600))
			n.refused(t, "zk new zk --provider ssh --nodes 1", want...)
		}
		n.refused(t, "zk new z;k --provider ssh", "cannot name a cluster")
		check(t, os.WriteFile(n.home+"/inventory.yaml", []byte("clusters:\n  zk: [gate, inner]\n"), 0o600))
		n.refused(t, "zk new zk --provider ssh", "an ensemble of 3 needs as many hosts", "--nodes 2")
		check(t, stack.Equal("the plan", n.helio(t, "zk new zk --provider ssh --nodes 2 --dry-run"),
			"take the hosts from "+n.home+"/inventory.yaml\nadd the service zookeeper-1 on gate\nadd the service zookeeper-2 on inner\n"))
		check(t, stack.Equal("the list", n.helio(t, "list"), ""))
	})

	// A record with hosts and no services is enough for ssh and exec.
	pair := &cluster.Cluster{Name: "pair", Role: cluster.ZooKeeper, Provider: cluster.OverSSH, Hosts: []cluster.Host{
		{Name: "gate", Login: cluster.Login{Destination: "gate"}},
		{Name: "inner", Login: cluster.Login{Destination: "inner", Jump: "gate"}},
	}}
	check(t, cluster.Home{Dir: n.home}.Save(pair))
	n.namespace.configure(t, "ip route add unreachable %s", inner.address)

	t.Run("exec reaches a host behind a jump host, and its arguments stay text", func(t *testing.T) {
		check(t, stack.Equal("the output", n.helio(t, "exec pair -- hostname"), "gate: gate\ninner: inner\n"))
		echoed := n.helio(t, "exec pair --host 2 --sudo -- echo", "$(id -u); *", "\x1b[2J")
		check(t, stack.Equal("the output", echoed, `inner: $(id -u); * \u001b[2J`+"\n"))
		check(t, stack.Equal("the output", n.helio(t, "exec pair --host inner --sudo --", "echo $(id -u)"), "inner: 0\n"))
		output, err := n.tryHelio("exec pair --json --", "[ $(hostname) = gate ] || exit 7")
		var reply struct{ Hosts []hostexec.Outcome }
		check(t, json.Unmarshal([]byte(output), &reply))
		check(t, stack.Equal("the codes", fmt.Sprint(reply.Hosts[0].ExitCode, reply.Hosts[1].ExitCode), "0 7"))
		check(t, stack.Contains(fmt.Sprint(err), "exit status 1", "failed on inner with exit status 7"))
		n.refused(t, "exec pair --host outer -- true", "its hosts are gate, inner")
	})

	t.Run("ssh passes input and the exit code, with a terminal where it has one", func(t *testing.T) {
		_, err := n.tryHelio("ssh pair inner --", "exit 9")
		check(t, stack.Contains(fmt.Sprint(err), "exit status 9"))
		piped := append([]string{"sh", "-c", `echo hostname | "$@"`, "sh"}, n.helioCommand("ssh pair inner -- sh")...)
		check(t, stack.Equal("the output", n.run(t, piped...), "inner\n"))
		inTerminal := n.namespace.within("script", "--quiet", "--command", stack.InRepository("bin/helio")+" ssh pair -- tty", os.DevNull)
		check(t, stack.Contains(n.run(t, inTerminal...), "/dev/pts/"))
	})

	t.Run("a key that only the agent has", func(t *testing.T) {
		// A socket's path may have 107 bytes, which t.TempDir would exceed.
		dir, err := os.MkdirTemp("", "helio-agent-")
		check(t, err)
		defer os.RemoveAll(dir)
		agent := withTools("SSH_AUTH_SOCK=" + dir + "/socket")
		agent.daemon(t, "ssh-agent", "-D", "-a", dir+"/socket")
		await(t, func() error {
			_, err := agent.try("ssh-add", n.home+"/.ssh/id_ed25519")
			return err
		})
		check(t, os.Remove(n.home+"/.ssh/id_ed25519"))
		n.refused(t, "exec pair -- true", "cannot be logged in to")
		n.env = append(n.env, "SSH_AUTH_SOCK="+dir+"/socket")
		check(t, stack.Equal("the output", n.helio(t, "exec pair -- hostname"), "gate: gate\ninner: inner\n"))
	})
}
