package cluster

import (
	"encoding/json"
	"fmt"
	"net"
	"regexp"
)

// Host is a machine of a remote cluster.
type Host struct {
	// Name labels it in logs, metrics and messages.
	Name string `json:"name"`
	// Address is where the other hosts reach it. If its provider gives none, the host is asked.
	Address string `json:"address,omitempty"`
	Login   Login  `json:"login"`
	// Disks are folders for data. The host's Solr nodes, or its one other server, take one each in turn.
	Disks []string `json:"disks,omitempty"`
	// Instance and Type are the cloud's names for the machine and its size.
	Instance string `json:"instance,omitempty"`
	Type     string `json:"type,omitempty"`

	// Memory is in bytes. It and Programs come from the last survey of the host.
	Memory uint64 `json:"memory,omitempty"`
	// Programs has the path of each component that the host's system provides, by name.
	Programs map[string]string `json:"programs,omitempty"`
}

// Login says how to connect to a host's sshd. Fields that are empty come from ssh_config.
type Login struct {
	// Destination is a name, an address or an alias of ssh_config.
	Destination  string `json:"destination"`
	User         string `json:"user,omitempty"`
	Port         int    `json:"port,omitempty"`
	IdentityFile string `json:"identity_file,omitempty"`
	// Jump has the syntax of ssh's ProxyJump.
	Jump string `json:"jump,omitempty"`
	// ConfigFile and KnownHostsFile replace the user's own.
	ConfigFile     string `json:"config_file,omitempty"`
	KnownHostsFile string `json:"known_hosts_file,omitempty"`
	// AcceptNewKey trusts and records the key of a host that is not known yet, as for a machine that helio has just made.
	AcceptNewKey bool `json:"accept_new_key,omitempty"`
}

// Host returns the host of that name, or the zero Host.
func (c *Cluster) Host(name string) Host {
	for _, host := range c.Hosts {
		if host.Name == name {
			return host
		}
	}
	return Host{}
}

// HostNames lists the names of the cluster's hosts.
func (c *Cluster) HostNames() (names []string) {
	for _, host := range c.Hosts {
		names = append(names, host.Name)
	}
	return names
}

// LaunchSpec describes the machines to launch in a cloud. Only the cluster's provider reads it.
type LaunchSpec = json.RawMessage

var validHostName = regexp.MustCompile(`^[a-zA-Z0-9_][a-zA-Z0-9._-]{0,252}$`)

// CheckHostName refuses what is neither an IP address nor a name that needs no quoting anywhere.
func CheckHostName(name string) error {
	if net.ParseIP(name) == nil && !validHostName.MatchString(name) {
		return fmt.Errorf(`%.100q cannot name a host: use an IP address, `+
			`or letters, digits, ".", "-" and "_" that do not start with "-" or "."`, name)
	}
	return nil
}

// CheckHostFolder refuses a folder on a host that is not a whole, plain path.
func CheckHostFolder(path string) error {
	if len(path) < 2 || path[0] != '/' || unsafeInPath.MatchString(path) {
		return fmt.Errorf("%.200q cannot be a folder for data: "+
			"give a whole path without spaces or characters that a shell would need quoted", path)
	}
	return nil
}
