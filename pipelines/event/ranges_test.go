package event

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestRangesAsText(t *testing.T) {
	for in, want := range map[string]string{"": "", "12": "12-12", "9-12, 1-3,4-5,10-11": "1-5,9-12"} {
		var got Ranges
		if err := got.UnmarshalText([]byte(in)); err != nil || got.String() != want {
			t.Errorf("%q: got %q, %v; want %q", in, got, err, want)
		}
	}
	for _, in := range []string{"0-1", "5-4", "-3", "3-", "a", "1-2-3", "1-9007199254740992"} {
		if new(Ranges).UnmarshalText([]byte(in)) == nil {
			t.Errorf("%q was taken", in)
		}
	}
}

type plainSet [300]bool

// bothWays reads pairs of bytes as ranges, some of them empty.
func bothWays(pairs []byte) (Ranges, plainSet) {
	var ranges []Range
	var set plainSet
	for i := 0; i+1 < len(pairs); i += 2 {
		r := Range{int64(pairs[i]) + 1, int64(pairs[i]) + int64(pairs[i+1]%32)}
		for n := r.First; n <= r.Last; n++ {
			set[n] = true
		}
		ranges = append(ranges, r)
	}
	return NewRanges(ranges...), set
}

func checkRanges(t rapid.TB, left, right []byte, first, last byte) {
	a, inA := bothWays(left)
	b, inB := bothWays(right)
	check := func(name string, got Ranges, has func(int64) bool) {
		var want Ranges
		var count int64
		for n := int64(1); n < int64(len(inA)); n++ {
			if !has(n) {
				continue
			}
			count++
			if !has(n - 1) {
				want = append(want, Range{First: n})
			}
			want[len(want)-1].Last = n
		}
		if !slices.Equal(got, want) || got.Count() != count {
			t.Fatalf("%s of %v and %v: got %v, want %v", name, a, b, got, want)
		}
	}
	check("union", a.Union(b), func(n int64) bool { return inA[n] || inB[n] })
	check("minus", a.Minus(b), func(n int64) bool { return inA[n] && !inB[n] })
	bounds := Range{int64(first), int64(last)}
	check("within", a.Within(bounds), func(n int64) bool { return inA[n] && n >= bounds.First && n <= bounds.Last })
	var reread Ranges
	if err := reread.UnmarshalText([]byte(a.String())); err != nil {
		t.Fatal(err)
	}
	check("text, after all that,", reread, func(n int64) bool { return inA[n] })
}

func TestRangesAgreeWithAPlainSet(t *testing.T) {
	pairs := rapid.SliceOf(rapid.Byte())
	rapid.Check(t, func(t *rapid.T) {
		checkRanges(t, pairs.Draw(t, "a"), pairs.Draw(t, "b"), rapid.Byte().Draw(t, "first"), rapid.Byte().Draw(t, "last"))
	})
}

func FuzzRanges(f *testing.F) {
	f.Add([]byte{0, 10, 10, 5, 40, 0}, []byte{3, 2, 14, 30}, byte(4), byte(12))
	f.Fuzz(func(t *testing.T, a, b []byte, first, last byte) { checkRanges(t, a, b, first, last) })
}
