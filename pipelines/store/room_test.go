package store

import (
	"errors"
	"fmt"
	"testing"
	"time"
)

func TestWhenWritesWaitForRoom(t *testing.T) {
	const gib = 1 << 30
	for _, c := range []struct {
		name   string
		room   room
		config Config
		waits  bool
	}{
		{"an external store, whose disk is unknown", room{}, Config{}, false},
		{"a small disk with a twentieth free", room{total: 2000, free: 100}, Config{}, false},
		{"a small disk with less", room{total: 2000, free: 99}, Config{}, true},
		{"a large disk with a little free", room{total: 1000 * gib, free: gib}, Config{}, false},
		{"a large disk with less", room{total: 1000 * gib, free: gib - 1}, Config{}, true},
		{"today over its share", room{kept: 11}, Config{MaxSize: 10, HardLimit: true}, true},
		{"today over a limit that was set by hand", room{kept: 11}, Config{MaxSize: 10}, false},
	} {
		if err := c.room.check(c.config); errors.Is(err, ErrNoRoom) != c.waits {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}

func TestTheLedgerAndTheRejectsCountTowardsTheSize(t *testing.T) {
	now := time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)
	yesterday := Partition{Family: Logs, Day: dayOf(now).Add(-day)}
	for _, c := range []struct {
		ledger, rejects uint64
		want            string
	}{
		{20, 20, "[]"},
		{50, 20, "[logs_20260309]"},
		// A flood of rejects goes before any day does.
		{20, 50, "[helio_rejected]"},
	} {
		var got []string
		usage := Usage{{Family: ledger}: c.ledger, {Family: rejected}: c.rejects, yesterday: 60}
		for _, expiry := range planExpiries(usage, now, 30, 100) {
			got = append(got, expiry.Partition.Name())
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
