package parse

import (
	"crypto/sha256"
	"fmt"
	"hash/crc32"
)

// identifyingEvents is how many of a file's first events tell it from other files.
const identifyingEvents = 32

// identity gives ids to a file's events. A file is known by how it starts and not by its name, so an event keeps its id after
// the file has grown, been rotated, been compressed or been saved on Windows. The same line twice in a file gets two ids.
//
// The digest takes in each of the first events in turn, so a copy that was made while the file was still short already has
// the final ids. Two files can also differ only later, as a log and its copy through grep -v do. The checksum of all stamps so
// far tells those apart. It leaves out the messages, because a copy can end in the middle of one.
type identity struct {
	digest [sha256.Size]byte
	stamps uint32
	events int
}

// next returns the id of the event that starts with this line.
func (id *identity) next(firstLine, stamp string) string {
	id.events++
	if id.events <= identifyingEvents {
		id.digest = sha256.Sum256(append(id.digest[:], firstLine...))
	}
	id.stamps = crc32.Update(id.stamps, crc32.IEEETable, []byte(stamp))
	return fmt.Sprintf("f%x-%010d-%08x", id.digest[:9], id.events, id.stamps)
}
