// Package inventory is the provider of hosts that exist already, and are listed in an inventory file.
package inventory

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"helioscope/platform/cluster"
)

// ErrNotListed is wrapped by the error for a cluster that has no inventory, or no hosts in it.
var ErrNotListed = errors.New("no hosts are listed")

// Hosts returns the hosts that an inventory lists for a cluster.
func Hosts(path, name string) ([]cluster.Host, error) {
	example := fmt.Sprintf("clusters:\n  %s: [host1, admin@host2, host3:2222]", name)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w for %s, as there is no %s; give --inventory, or write that file like this:\n%s",
			ErrNotListed, name, path, example)
	}
	if err != nil {
		return nil, err
	}
	listed, err := readInventory(path, content)
	if err != nil {
		return nil, err
	}
	if len(listed[name]) == 0 {
		others := strings.Join(slices.Sorted(maps.Keys(listed)), ", ")
		return nil, fmt.Errorf("%w for %s in %s (it has [%.200s]); add them like this:\n%s", ErrNotListed, name, path, others, example)
	}
	return listed[name], nil
}

// Machines implements lifecycle.Machines.
type Machines struct{}

// Create only reads the inventory.
func (Machines) Create(_ context.Context, c *cluster.Cluster) ([]cluster.Host, error) {
	return Hosts(c.Inventory, c.Name)
}

// Plan implements lifecycle.Machines.
func (Machines) Plan(_ context.Context, c *cluster.Cluster) ([]cluster.Host, []string, error) {
	hosts, err := Hosts(c.Inventory, c.Name)
	return hosts, []string{"take the hosts from " + c.Inventory}, err
}
