package store

import (
	"slices"
	"strconv"
	"strings"

	"helioscope/platform/solrapi"
)

// A damaged collection is left as it is, for whoever wants to mend it or to copy its files. Writes go on in its next
// generation, which is a collection of the same name with _1, _2 and so on at the end.

const setAsideMark = "set-aside"

// IsSetAside tells whether someone has taken a collection of the store out of use.
func IsSetAside(collection solrapi.Collection) bool { return collection.Mark == setAsideMark }

// IsDamaged tells whether a collection is the store's, and its index does not open, and nobody has set it aside yet.
func IsDamaged(collection solrapi.Collection) bool {
	return Owns(collection) && !IsSetAside(collection) && collection.LoadFailure() != ""
}

func (l layout) isDamaged(name string) bool { return IsDamaged(l.Collections[name]) }

func (l layout) isOutOfUse(name string) bool {
	return IsSetAside(l.Collections[name]) || l.isDamaged(name)
}

// sound lists the partitions that are open and not damaged, oldest first. Some may be recovering.
func (l layout) sound(family Family) []Partition {
	return slices.DeleteFunc(l.partitions(family), func(p Partition) bool { return !l.isOpen(p) || l.isOutOfUse(p.Name()) })
}

// generations lists the generations that exist of a collection, in order.
func (l layout) generations(firstName string) []int {
	var found []int
	for name, collection := range l.Collections {
		suffix, related := strings.CutPrefix(name, firstName)
		generation, _ := strconv.Atoi(strings.TrimPrefix(suffix, "_"))
		if related && Owns(collection) && name == withGeneration(firstName, generation) {
			found = append(found, generation)
		}
	}
	slices.Sort(found)
	return found
}

// generationInUse is the generation that takes a collection's writes. It may not exist yet.
func (l layout) generationInUse(firstName string) int {
	existing := l.generations(firstName)
	if len(existing) == 0 {
		return 0
	}
	latest := slices.Max(existing)
	if l.isOutOfUse(withGeneration(firstName, latest)) {
		return latest + 1
	}
	return latest
}

// inUse is the generation of a partition that takes its writes.
func (l layout) inUse(p Partition) Partition {
	p.Generation = l.generationInUse(p.firstName())
	return p
}

// resolve gives the generation in use for the name of the ledger or of the rejects, and any other name as it is.
func (l layout) resolve(name string) string {
	if name != ledgerCollection && name != rejectedCollection {
		return name
	}
	return withGeneration(name, l.generationInUse(name))
}
