package enrich

import "math"

// nextCandidate returns a position at which, or next to which, a cue may start, or -1.
// Nearly all of masking's time is spent here, so it looks at every second position only.
func nextCandidate(text string, at int) int {
	rest := text[min(at, len(text)):]
	for len(rest) > 8 && nearCue(rest)|nearCue(rest[2:])|nearCue(rest[4:])|nearCue(rest[6:]) == 0 {
		rest = rest[8:]
	}
	for ; len(rest) > 2; rest = rest[2:] {
		if nearCue(rest) != 0 {
			return len(text) - len(rest)
		}
	}
	return -1
}

// nearCue returns 1 if the first three bytes of a text could belong to the start of a cue, and else 0. It is a number so that
// several results can be combined without a branch.
func nearCue(text string) uint32 { return thirdBytes[pairOf(text)] >> (text[2] & 31) & 1 }

const pairMask = 0x5f5f

// pairOf packs a text's first two bytes into an index, ignoring their case.
func pairOf(text string) uint16 { return (uint16(text[0]) | uint16(text[1])<<8) & pairMask }

type cue struct {
	word string
	find func(text string, at int) span
}

var (
	// thirdBytes is indexed by pairOf. It has a bit set for each byte that can follow that pair at the start of a cue.
	thirdBytes [pairMask + 1]uint32
	// cuesByStart is indexed by the low five bits of a cue's first byte, which are the same in upper and lower case.
	cuesByStart [32][]cue
)

func init() {
	for _, kind := range secretKinds {
		for _, word := range kind.cues {
			cuesByStart[word[0]&31] = append(cuesByStart[word[0]&31], cue{word, kind.find})
			markCue(word)
		}
	}
}

// markCue adds a cue to thirdBytes at two neighbouring offsets, because nextCandidate looks only at every second position.
func markCue(word string) {
	mark := func(three string) { thirdBytes[pairOf(three)] |= 1 << (three[2] & 31) }
	if len(word) > 3 {
		mark(word)
		mark(word[1:])
		return
	}
	for other := range rune(128) {
		if len(word) == 3 {
			mark(word)
			mark(string(other) + word)
			continue
		}
		thirdBytes[pairOf(word+string(other))] = math.MaxUint32
		thirdBytes[pairOf(string(other)+word)] = math.MaxUint32
	}
}
