package store

import (
	"slices"
	"strconv"
	"strings"
)

// A damaged collection is left as it is, for whoever wants to mend it or to copy its files. Writes go on in its next
// generation, which is a collection of the same name with _1, _2 and so on at the end.

// generations lists the generations that exist of a collection, in order.
func (l Layout) generations(firstName string) (found []int) {
	for name, collection := range l.Collections {
		generation, _ := strconv.Atoi(strings.TrimPrefix(name, firstName+"_"))
		if Owns(collection) && name == withGeneration(firstName, generation) {
			found = append(found, generation)
		}
	}
	slices.Sort(found)
	return found
}

// generationInUse is the generation that takes a collection's writes. It may not exist yet.
func (l Layout) generationInUse(firstName string) int {
	existing := l.generations(firstName)
	if len(existing) == 0 {
		return 0
	}
	latest := slices.Max(existing)
	if l.IsOutOfUse(withGeneration(firstName, latest)) {
		return latest + 1
	}
	return latest
}

// InUse is the generation of a partition that takes its writes.
func (l Layout) InUse(p Partition) Partition {
	p.Generation = l.generationInUse(p.firstName())
	return p
}

// resolve gives the generation in use for the name of the ledger or of the rejects, and any other name as it is.
func (l Layout) resolve(name string) string {
	if name != LedgerCollection && name != RejectedCollection {
		return name
	}
	return withGeneration(name, l.generationInUse(name))
}
