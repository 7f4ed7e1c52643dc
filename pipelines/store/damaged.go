package store

import (
	"fmt"

	"helioscope/platform/solrapi"
)

// SetAsideMark is the mark of a collection that an operator has taken out of use.
const SetAsideMark = "set-aside"

// Damaged is a collection whose index does not open, or that has been set aside. Users know it as a part of the store.
type Damaged struct {
	Part     string `json:"part"`
	SetAside bool   `json:"set_aside"`
	// Reason is Solr's. It is empty for a collection that was set aside though it loads.
	Reason string `json:"reason"`
}

// Advice says what is wrong and what to do.
func (d Damaged) Advice() string {
	return fmt.Sprintf("%s is damaged and cannot be read (%.300s); to go on without it, run `%s`",
		d.Part, d.Reason, setAsideCommand(d.Part))
}

func setAsideCommand(collection string) string {
	return "helio logs damaged " + collection + " --set-aside"
}

// IsSetAside tells whether an operator has taken a collection out of use.
func IsSetAside(collection solrapi.Collection) bool { return collection.Mark == SetAsideMark }

// IsDamaged tells whether a collection is the store's, and its index does not open, and nobody has set it aside yet.
func IsDamaged(collection solrapi.Collection) bool {
	return Owns(collection) && !IsSetAside(collection) && collection.LoadFailure() != ""
}

func (l Layout) isDamaged(name string) bool { return IsDamaged(l.Collections[name]) }

// IsOutOfUse tells whether a collection is damaged or set aside.
func (l Layout) IsOutOfUse(name string) bool {
	return IsSetAside(l.Collections[name]) || l.isDamaged(name)
}

// DamageOf describes a collection that is out of use.
func (l Layout) DamageOf(name string) Damaged {
	collection := l.Collections[name]
	return Damaged{Part: name, SetAside: IsSetAside(collection), Reason: collection.LoadFailure()}
}
