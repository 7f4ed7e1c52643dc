package solrapi

import (
	"cmp"
	"fmt"
)

// Version is a version of Solr. The zero Version is older than all others.
type Version struct{ Major, Minor, Patch int }

// ParseVersion reads the numbers at the start of a text such as "9.10.1-SNAPSHOT". Those that are missing are 0.
func ParseVersion(text string) (v Version) {
	_, _ = fmt.Sscanf(text, "%d.%d.%d", &v.Major, &v.Minor, &v.Patch)
	return v
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (v *Version) UnmarshalText(text []byte) error {
	*v = ParseVersion(string(text))
	return nil
}

// Compare orders versions from old to new.
func (v Version) Compare(other Version) int {
	return cmp.Or(cmp.Compare(v.Major, other.Major), cmp.Compare(v.Minor, other.Minor), cmp.Compare(v.Patch, other.Patch))
}

// Before tells whether v is older than other.
func (v Version) Before(other Version) bool { return v.Compare(other) < 0 }

func (v Version) String() string { return fmt.Sprintf("%d.%d.%d", v.Major, v.Minor, v.Patch) }
