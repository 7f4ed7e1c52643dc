package event

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Range is the sequence numbers from First to Last, both included.
type Range struct{ First, Last int64 }

// Count is how many numbers the range has.
func (r Range) Count() int64 { return max(0, r.Last-r.First+1) }

// Ranges is a set of sequence numbers: sorted ranges that neither touch nor overlap. As text it is "5-9,12-12".
type Ranges []Range

// NewRanges returns the set of the numbers in any of the ranges.
func NewRanges(ranges ...Range) Ranges {
	var set Ranges
	for _, r := range slices.SortedFunc(slices.Values(ranges), func(a, b Range) int { return cmp.Compare(a.First, b.First) }) {
		set = set.Append(r)
	}
	return set
}

// Append adds a range that does not start before the set's last one.
func (s Ranges) Append(r Range) Ranges {
	if r.Count() == 0 {
		return s
	}
	last := len(s) - 1
	if last >= 0 && r.First <= s[last].Last+1 {
		s[last].Last = max(s[last].Last, r.Last)
		return s
	}
	return append(s, r)
}

// Count is how many numbers the set has.
func (s Ranges) Count() int64 {
	var count int64
	for _, r := range s {
		count += r.Count()
	}
	return count
}

// Union returns the numbers that are in either set.
func (s Ranges) Union(other Ranges) Ranges {
	return NewRanges(slices.Concat(s, other)...)
}

// Within returns the set's numbers that are in a range.
func (s Ranges) Within(bounds Range) Ranges {
	from, _ := slices.BinarySearchFunc(s, bounds.First, func(r Range, first int64) int { return cmp.Compare(r.Last, first) })
	var inside Ranges
	for _, r := range s[from:] {
		if r.First > bounds.Last {
			break
		}
		inside = inside.Append(Range{max(r.First, bounds.First), min(r.Last, bounds.Last)})
	}
	return inside
}

// Minus returns the numbers that are in this set and not in the other.
func (s Ranges) Minus(other Ranges) Ranges {
	var left Ranges
	for _, r := range s {
		for _, hole := range other.Within(r) {
			left = left.Append(Range{r.First, hole.First - 1})
			r.First = hole.Last + 1
		}
		left = left.Append(r)
	}
	return left
}

func (s Ranges) String() string {
	texts := make([]string, len(s))
	for i, r := range s {
		texts[i] = fmt.Sprintf("%d-%d", r.First, r.Last)
	}
	return strings.Join(texts, ",")
}

// MarshalText implements encoding.TextMarshaler.
func (s Ranges) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler. It takes ranges in any order, and "12" for "12-12".
func (s *Ranges) UnmarshalText(text []byte) error {
	var ranges []Range
	for item := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r == ',' || r == ' ' }) {
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.ParseInt(from, 10, 64)
		last, lastErr := strconv.ParseInt(to, 10, 64)
		if firstErr != nil || lastErr != nil || first < 1 || last < first || last > maxSeq {
			return fmt.Errorf("%.40q is not a range of sequence numbers such as 5-9", item)
		}
		ranges = append(ranges, Range{first, last})
	}
	*s = NewRanges(ranges...)
	return nil
}
