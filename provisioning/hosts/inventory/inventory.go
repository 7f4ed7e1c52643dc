package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"helioscope/platform/cluster"
	"helioscope/platform/remote"
	"helioscope/platform/yamlfile"
)

// The limits also keep a small file from expanding without bound through YAML's aliases.
const maxHosts, maxDisks = 10000, 64

// reader reads one inventory. Its errors start with a line number.
type reader struct {
	dir      string
	defaults cluster.Host
	clusters map[string][]cluster.Host
	// hostCount is the number of hosts in all the clusters.
	hostCount int
}

func readInventory(file string, content []byte) (map[string][]cluster.Host, error) {
	documents, err := yamlfile.Read(file, content, "inventory", "correct it, and put an IPv6 address in quotes")
	if err != nil {
		return nil, err
	}
	r := &reader{dir: filepath.Dir(file), clusters: map[string][]cluster.Host{}}
	// The defaults apply wherever in the file they stand.
	for _, section := range []string{"defaults", "clusters"} {
		for _, document := range documents {
			if err := eachPair(document, func(key, value *yaml.Node) error { return r.readSection(section, key, value) }); err != nil {
				return nil, fmt.Errorf("%s:%w", file, err)
			}
		}
	}
	return r.clusters, nil
}

func resolveAlias(node *yaml.Node) *yaml.Node { return cmp.Or(node.Alias, node) }

// atLine puts a node's line number before an error. It returns nil for nil.
func atLine(node *yaml.Node, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%d: %w", node.Line, err)
}

// eachPair reads the keys and values of a mapping in order, and refuses a key that is repeated.
func eachPair(node *yaml.Node, read func(key, value *yaml.Node) error) error {
	if node.Tag == "!!null" {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return atLine(node, errors.New(`expected "key: value", with a space after the colon`))
	}
	lineOf := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		first, repeated := lineOf[pair[0].Value]
		if repeated {
			return atLine(pair[0], fmt.Errorf("%.100q is already given on line %d; keep one of the two", pair[0].Value, first))
		}
		lineOf[pair[0].Value] = pair[0].Line
		if err := read(pair[0], resolveAlias(pair[1])); err != nil {
			return err
		}
	}
	return nil
}

// itemsOf returns the items of a list. A single value counts as a list of one.
func itemsOf(node *yaml.Node) []*yaml.Node {
	if node.Kind == yaml.SequenceNode || node.Tag == "!!null" {
		return node.Content
	}
	return []*yaml.Node{node}
}

// readSection reads a section of the file if it is the wanted one.
func (r *reader) readSection(wanted string, key, value *yaml.Node) error {
	switch {
	case key.Value != "defaults" && key.Value != "clusters":
		return atLine(key, fmt.Errorf(`there is no section %.100q; `+
			`put a cluster's name under "clusters:", and common values under "defaults:"`, key.Value))
	case key.Value != wanted:
		return nil
	case wanted == "clusters":
		return eachPair(value, r.readCluster)
	}
	return eachPair(value, func(key, value *yaml.Node) error {
		if slices.Contains([]string{"host", "name", "address"}, key.Value) {
			return atLine(key, fmt.Errorf("%s differs from host to host, so it has no default", key.Value))
		}
		return atLine(key, r.set(&r.defaults, key.Value, value))
	})
}

func (r *reader) readCluster(key, value *yaml.Node) error {
	name := key.Value
	if err := cluster.CheckName(name); err != nil {
		return atLine(key, err)
	}
	_, repeated := r.clusters[name]
	if repeated {
		return atLine(key, fmt.Errorf("%s is listed twice; keep one of the two", name))
	}
	r.clusters[name] = nil
	seen := map[string]bool{}
	for _, item := range itemsOf(value) {
		r.hostCount++
		if r.hostCount > maxHosts {
			return atLine(item, fmt.Errorf("an inventory lists at most %d hosts; split it", maxHosts))
		}
		host, err := r.readHost(resolveAlias(item))
		if err != nil {
			return err
		}
		if seen[host.Name] {
			return atLine(item, fmt.Errorf(`%s has two hosts named %s; list each once, or give each a "name:" of its own`, name, host.Name))
		}
		seen[host.Name] = true
		r.clusters[name] = append(r.clusters[name], host)
	}
	return nil
}

func (r *reader) readHost(node *yaml.Node) (host cluster.Host, err error) {
	host = r.defaults
	if node.Kind == yaml.MappingNode {
		err = eachPair(node, func(key, value *yaml.Node) error { return atLine(key, r.set(&host, key.Value, value)) })
	} else {
		err = atLine(node, r.set(&host, "host", node))
	}
	if err != nil {
		return host, err
	}
	if host.Login.Destination == "" {
		return host, atLine(node, errors.New(`this entry lacks "host:", the name or address to log in to`))
	}
	host.Name = cmp.Or(host.Name, host.Login.Destination)
	return host, nil
}

func (r *reader) set(host *cluster.Host, key string, node *yaml.Node) error {
	if key == "disks" {
		return setDisks(host, itemsOf(node))
	}
	if node.Kind != yaml.ScalarNode || node.Tag == "!!null" {
		return fmt.Errorf("%.100s takes one value", key)
	}
	login := &host.Login
	text := strings.TrimSpace(node.Value)
	switch key {
	case "host":
		given, err := remote.ParseDestination(text)
		login.Destination = given.Destination
		login.User = cmp.Or(given.User, login.User)
		login.Port = cmp.Or(given.Port, login.Port)
		return err
	case "name":
		host.Name = text
		return cluster.CheckHostName(text)
	case "address":
		host.Address = text
		return cluster.CheckHostName(text)
	case "user":
		login.User = text
		return remote.CheckLogin(cluster.Login{Destination: "host", User: text})
	case "jump":
		login.Jump = text
		return remote.CheckLogin(cluster.Login{Destination: "host", Jump: text})
	case "port":
		login.Port, _ = strconv.Atoi(text)
		if login.Port < 1 || login.Port > 65535 {
			return fmt.Errorf("%.100q is not a port: give a number from 1 to 65535", text)
		}
	case "identity_file":
		login.IdentityFile = r.localPath(text)
	case "ssh_config":
		login.ConfigFile = r.localPath(text)
	case "known_hosts":
		login.KnownHostsFile = r.localPath(text)
	default:
		return fmt.Errorf("there is no key %.100q; "+
			"a host has host, name, address, disks, user, port, identity_file, jump, ssh_config and known_hosts", key)
	}
	return nil
}

func setDisks(host *cluster.Host, items []*yaml.Node) error {
	if len(items) > maxDisks {
		return fmt.Errorf("a host has at most %d disks", maxDisks)
	}
	host.Disks = nil
	for _, item := range items {
		disk := path.Clean(resolveAlias(item).Value)
		if err := cluster.CheckHostFolder(disk); err != nil {
			return err
		}
		host.Disks = append(host.Disks, disk)
	}
	return nil
}

// localPath resolves a relative path against the inventory's folder, as later commands may run in another directory.
func (r *reader) localPath(text string) string {
	rest, found := strings.CutPrefix(text, "~/")
	if found {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(text) {
		return text
	}
	return filepath.Join(r.dir, text)
}
