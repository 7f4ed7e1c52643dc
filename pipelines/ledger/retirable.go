package ledger

import (
	"fmt"
	"slices"
)

// Retirable returns the named nodes, or with no names the silent nodes of a cluster. cluster may be "" beside names.
// It fails for a name that is unknown, is that of several nodes, or is that of a node that is still heard from.
func (r Report) Retirable(cluster string, names []string) ([]Node, error) {
	nodes := slices.DeleteFunc(slices.Clone(r.Nodes), func(n Node) bool { return cluster != "" && n.Cluster != cluster })
	if cluster != "" && len(nodes) == 0 {
		return nil, fmt.Errorf("the ledger has no cluster %q; `helio logs verify --since ''` lists those that it has", cluster)
	}
	if len(names) == 0 {
		return slices.DeleteFunc(nodes, func(n Node) bool { return n.State != Silent }), nil
	}
	var chosen []Node
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		named := slices.DeleteFunc(slices.Clone(nodes), func(n Node) bool { return n.Name() != name })
		if len(named) == 0 {
			return nil, fmt.Errorf("the ledger has no node %q; `helio logs verify --since ''` lists those that it has", name)
		}
		if slices.ContainsFunc(named, func(n Node) bool { return n.Cluster != named[0].Cluster }) {
			return nil, fmt.Errorf("several clusters have a node %q; give --cluster", name)
		}
		// A node's name can have moved to another host, where it is running.
		gone := slices.DeleteFunc(named, func(n Node) bool { return n.State == Running })
		if len(gone) == 0 {
			return nil, fmt.Errorf("%q was heard from in the last %s; stop it, or wait until it is silent", name, SilentAfter)
		}
		chosen = append(chosen, gone...)
	}
	return chosen, nil
}
