// Package workload has what a load test sends: documents and queries, generated or the user's own.
package workload

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"sync"
	"time"
)

// Documents are numbered from 0, and a number past the last starts at the first again. They are safe for concurrent use.
type Documents interface {
	// Len is how many there are, or 0 for no end.
	Len() int64
	// ID returns a document's key, and how many documents it adds to a collection: itself and its children.
	ID(number int64) (id string, count int)
	// Append adds a document's JSON to out.
	Append(out []byte, number int64) []byte
	fmt.Stringer
}

const (
	vocabularySize = 50_000
	drawBits       = 20
	textBytes      = 780
)

type vocabulary struct {
	words []string
	// ranks has each word's rank as often as Zipf's law draws it, so that a draw is one look-up.
	ranks []uint16
}

// language makes up words of consonant-vowel syllables, of which the commonest are the shortest.
var language = sync.OnceValue(func() vocabulary {
	const consonants, vowels = "bdfghklmnprstvz", "aeiou"
	const syllables = len(consonants) * len(vowels)
	v := vocabulary{words: make([]string, vocabularySize)}
	total := 0.0
	for rank := range v.words {
		for rest := rank + syllables; rest > 0; rest /= syllables {
			v.words[rank] += string(consonants[rest%len(consonants)]) + string(vowels[rest/len(consonants)%len(vowels)])
		}
		total += 1 / float64(rank+1)
	}
	sum := 0.0
	for rank := range v.words {
		sum += 1 / float64(rank+1)
		for float64(len(v.ranks)) < sum/total*(1<<drawBits) {
			v.ranks = append(v.ranks, uint16(rank))
		}
	}
	return v
})

// Seeded are documents of about 1 KB, in the dynamic fields of Solr's _default configset. Its value is the seed.
type Seeded uint64

// Len is 0, as there is no end to them.
func (Seeded) Len() int64 { return 0 }

func (s Seeded) String() string { return fmt.Sprintf("the generated documents (seed %d)", uint64(s)) }

// ID is the same for every seed.
func (Seeded) ID(number int64) (string, int) { return "doc-" + strconv.FormatInt(number, 10), 1 }

// Append gives the same document for the same seed and number. It writes the JSON by hand, to be far faster than Solr.
func (s Seeded) Append(out []byte, number int64) []byte {
	const firstDay, tenYears = 1_451_606_400, 3652 * 86_400
	v := language()
	// A PCG's first numbers are alike for neighbouring seeds, so the document's number is scrambled.
	random := rand.NewPCG(uint64(s), uint64(number)*0x9e3779b97f4a7c15)
	rank := func() int { return int(v.ranks[random.Uint64()>>(64-drawBits)]) }
	text := func(field string, size int) {
		out = append(append(out, field...), v.words[rank()]...)
		for end := len(out) + size; len(out) < end; {
			out = append(append(out, ' '), v.words[rank()]...)
		}
	}
	out = strconv.AppendInt(append(out, `{"id":"doc-`...), number, 10)
	text(`","title_t":"`, 30)
	text(`","body_t":"`, textBytes)
	out = append(append(out, `","category_s":"`...), v.words[rank()%40]...)
	out = append(append(out, `","brand_s":"`...), v.words[rank()%2000]...)
	created := time.Unix(firstDay+int64(random.Uint64()%tenYears), 0).UTC()
	out = created.AppendFormat(append(out, `","created_dt":"`...), time.RFC3339)
	out = strconv.AppendUint(append(out, `","stock_i":`...), random.Uint64()%1000, 10)
	out = strconv.AppendUint(append(out, `,"views_l":`...), random.Uint64()%10_000_000, 10)
	out = strconv.AppendFloat(append(out, `,"price_d":`...), float64(random.Uint64()%100_000)/100, 'f', -1, 64)
	return append(out, '}')
}
