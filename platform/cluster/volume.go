package cluster

// Volume is a file system that holds members' data, as it was last measured.
type Volume struct {
	// Size is the bytes that it can hold, and Available those that were free.
	Size      uint64 `json:"size"`
	Available uint64 `json:"available"`
	// Used is the bytes of each member's data, by the member's name.
	Used map[string]uint64 `json:"used"`
}

// Room is the space that the members can have: what is free, and what they hold already.
func (v Volume) Room() uint64 {
	room := v.Available
	for _, used := range v.Used {
		room += used
	}
	return room
}
