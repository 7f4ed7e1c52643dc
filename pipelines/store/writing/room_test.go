package writing

import (
	"errors"
	"testing"

	"helioscope/pipelines/store"
)

func TestWhenWritesWaitForRoom(t *testing.T) {
	const gib = 1 << 30
	for _, c := range []struct {
		name   string
		room   room
		config store.Config
		waits  bool
	}{
		{"an external store, whose disk is unknown", room{}, store.Config{}, false},
		{"a small disk with a twentieth free", room{total: 2000, free: 100}, store.Config{}, false},
		{"a small disk with less", room{total: 2000, free: 99}, store.Config{}, true},
		{"a large disk with a little free", room{total: 1000 * gib, free: gib}, store.Config{}, false},
		{"a large disk with less", room{total: 1000 * gib, free: gib - 1}, store.Config{}, true},
		{"today over its share", room{kept: 11}, store.Config{MaxSize: 10, HardLimit: true}, true},
		{"today over a limit that was set by hand", room{kept: 11}, store.Config{MaxSize: 10}, false},
	} {
		if err := c.room.check(c.config); errors.Is(err, ErrNoRoom) != c.waits {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}
