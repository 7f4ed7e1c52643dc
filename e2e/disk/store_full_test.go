//go:build e2e

package disk

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"helioscope/e2e/stack"
	"helioscope/pipelines/event"
	"helioscope/pipelines/store/writing"
)

// smallDiskFor puts a day that does not exist yet on a disk of its own, and returns a function that fills that disk.
// The store does not see this one run out, so its reserve is no help, as when another program is quicker.
func smallDiskFor(t *testing.T, at time.Time) (fill func() (free func())) {
	t.Helper()
	dir := node.MemberPath("meta", "store", "data/"+logsOf(at)+"_shard1_replica_n1/data")
	check(t, os.MkdirAll(dir, 0o700))
	check(t, syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=16m"))
	t.Cleanup(func() {
		node.Helio(t, "logs", "damaged", logsOf(at), "--set-aside")
		check(t, syscall.Unmount(dir, syscall.MNT_DETACH))
		node.Helio(t, "logs", "damaged", logsOf(at), "--delete")
	})
	return func() func() {
		filler := filepath.Join(dir, "filler")
		if err := os.WriteFile(filler, make([]byte, 16<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("the disk is not full: %v", err)
		}
		return func() { check(t, os.Remove(filler)) }
	}
}

func TestFullStoreDiskLosesNothingThatWasAcknowledged(t *testing.T) {
	needMeta(t)
	at := daysAgo(9)
	fill := smallDiskFor(t, at)
	publisher, err := stack.NewPublisher(node.Meta)
	check(t, err)
	defer publisher.Close()
	publish := func(first, last int) {
		check(t, publisher.Publish(t.Context(), stack.Message(eventsAt("queued", first, last, at)...)))
	}

	check(t, postEvents(t.Context(), eventsAt("posted", 1, 500, at)))
	publish(1, 500)
	node.AwaitCount(t, "cluster:queued", 500)
	// Solr takes these, and drops them when its disk fills.
	uncommitted := node.NewWriter(t).Begin()
	_, err = uncommitted.Add(t.Context(), &writing.Batch{Events: eventsAt("uncommitted", 1, 500, at)}, time.Now())
	check(t, err)

	free := fill()
	if err := postEvents(t.Context(), eventsAt("posted", 501, 502, at)); err == nil {
		t.Fatal("a write to a full disk was acknowledged")
	}
	publish(501, 1000)
	for range 3 {
		if err := postEvents(t.Context(), eventsAt("posted", 501, 1000, at)); err == nil {
			t.Fatal("a write to a full disk was acknowledged")
		}
	}
	free()

	await(t, func() error { return postEvents(t.Context(), eventsAt("posted", 501, 1000, at)) })
	node.AwaitCount(t, "cluster:queued", 1000)
	check(t, node.HasCount("cluster:posted", 1000))
	if err := uncommitted.Commit(t.Context()); err == nil {
		check(t, node.HasCount("cluster:uncommitted", 500))
	} else {
		check(t, stack.Contains(err.Error(), "has dropped documents"))
	}
	node.AwaitSuccess(t, "status")
}

func TestStoreLeavesAReserveAndGoesOnAnswering(t *testing.T) {
	needMeta(t)
	check(t, postEvents(t.Context(), eventsAt("reserve", 1, 10, time.Now())))
	free := fillDisk(t, diskSize/25)
	await(t, func() error {
		err := postEvents(t.Context(), eventsAt("reserve", 1, 10, time.Now()))
		if err == nil {
			return errors.New("the store still takes writes")
		}
		return stack.Contains(err.Error(), "has no room", "free some space")
	})
	check(t, node.HasCount("cluster:reserve", 10))
	free()
	await(t, func() error { return postEvents(t.Context(), eventsAt("reserve", 11, 20, time.Now())) })
	check(t, node.HasCount("cluster:reserve", 20))
	node.AwaitSuccess(t, "status")
}

func TestWritesWaitWhileTodayFillsTheStoresShare(t *testing.T) {
	needMeta(t)
	check(t, postEvents(t.Context(), eventsAt("share", 1, 10, time.Now())))
	for maxSize, want := range map[uint64]error{100: writing.ErrNoRoom, diskSize: nil} {
		config := node.StoreConfig()
		config.HardLimit, config.MaxSize = true, maxSize
		writer, err := writing.NewWriter(config)
		check(t, err)
		check(t, writer.Prepare(t.Context()))
		_, err = stack.Write(t.Context(), writer, &writing.Batch{Events: eventsAt("share", 1, 10, time.Now())}, time.Now())
		if !errors.Is(err, want) {
			t.Errorf("with a share of %d bytes: got %v", maxSize, err)
		}
	}
}

// An id that is not found in its commit would hold up its queue for ever.
func TestAnyIDIsFoundInItsCommit(t *testing.T) {
	needMeta(t)
	var events []event.Event
	ids := []string{"a,b", "a", " a ", "a+b&c=%41", `\`, "${x}", "{!}", "line\nbreak", "\x00", "日本語😀", "shard!key", "a", "BAD", "HALF"}
	for _, id := range ids {
		events = append(events, event.Event{ID: id, Time: time.Now(), Cluster: "odd-ids"})
	}
	body := bytes.Replace(stack.Message(events...), []byte("BAD"), []byte("x\xff\xfe"), 1)
	body = bytes.Replace(body, []byte("HALF"), []byte(`y\ud800`), 1)
	check(t, postBody(t.Context(), body))
	check(t, node.HasCount("cluster:odd-ids", len(events)-1))
}
