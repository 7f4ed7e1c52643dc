//go:build e2e

package disk

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"helioscope/e2e/stack"
	metanode "helioscope/meta-node"
	"helioscope/pipelines/event"
	"helioscope/pipelines/indexer"
)

// cutIndex halves the list of segments of a stopped collection, and returns a function that mends it.
func cutIndex(t *testing.T, collection string) (mend func()) {
	t.Helper()
	files, err := filepath.Glob(node.MemberPath("meta", "store", "data/"+collection+"_shard1_replica_n*/data/index/segments_*"))
	check(t, err)
	if len(files) != 1 {
		t.Fatalf("%s has the commits %v", collection, files)
	}
	content, err := os.ReadFile(files[0])
	check(t, err)
	check(t, os.Truncate(files[0], int64(len(content)/2)))
	return func() { check(t, os.WriteFile(files[0], content, 0o600)) }
}

func damagedParts(t *testing.T) (names []string) {
	t.Helper()
	var listed indexer.DamagedParts
	check(t, node.JSON(&listed, "logs", "damaged"))
	for _, part := range listed.Parts {
		if !part.SetAside {
			names = append(names, part.Part)
		}
	}
	return names
}

func TestDamagedPartsStopNothingElseAndCanBeSetAside(t *testing.T) {
	needMeta(t)
	today, sound, broken, longAgo := time.Now().UTC(), daysAgo(2), daysAgo(3), daysAgo(400)
	imported := eventsAt("damage", 41, 50, today)
	for i := range imported {
		imported[i].Origin = event.OriginImport
	}
	everywhere := func(first int) []event.Event {
		return slices.Concat(eventsAt("damage", first, first+9, today), eventsAt("damage", first+10, first+19, sound),
			eventsAt("damage", first+20, first+29, broken), eventsAt("damage", first+30, first+39, longAgo))
	}
	check(t, postEvents(t.Context(), slices.Concat(everywhere(1), imported)))
	check(t, node.HasCount("cluster:damage", 50))

	check(t, node.StopMember("meta", "store"))
	logParts := []string{logsOf(broken), logsOf(today), "logs_import_" + today.Format("20060102"), "logs_overflow"}
	parts := append([]string{"helio_ledger", "helio_rejected"}, logParts...)
	mend := map[string]func(){}
	for _, part := range parts {
		mend[part] = cutIndex(t, part)
	}
	node.Helio(t, "start", "meta")
	check(t, stack.Equal("the damaged parts", fmt.Sprint(damagedParts(t)), fmt.Sprint(parts)))

	// Each damaged part gets a late event, and the ledger and the rejects get something too.
	node.Publish(t, []byte("not JSON"), stack.Heartbeat("d", today, `"state":"stopped"`), stack.Message(everywhere(101)...))
	check(t, postEvents(t.Context(), imported[:5]))
	node.AwaitCount(t, "cluster:damage", 10+40+5)

	partial := node.Helio(t, "logs", "search", "--count", "cluster:damage")
	check(t, stack.Contains(partial.Stderr, append(slices.Clone(logParts), "--set-aside")...))
	var reply struct{ Unread []string }
	soundDay := url.Values{"since": {sound.Format(time.DateOnly)}, "until": {sound.Format(time.DateOnly) + " 23:59:59"}}
	check(t, metanode.Console(node.Meta).Get(t.Context(), "/api/v1/logs/histogram", soundDay, &reply))
	check(t, stack.Equal("what a sound day lacks", fmt.Sprint(reply.Unread), fmt.Sprint(logParts[2:])))
	// Status asks the indexer only once that is ready again, after the store's restart.
	await(t, func() error {
		status := node.Try("", "status")
		return errors.Join(stack.Equal("the exit code of status", status.Code, 1),
			stack.Contains(status.Stdout+status.Stderr, "helio logs damaged logs_overflow --set-aside"))
	})
	var diagnosis struct{ Lacks []string }
	check(t, metanode.Console(node.Meta).Get(t.Context(), "/api/v1/diagnose", nil, &diagnosis))
	check(t, stack.Contains(fmt.Sprint(diagnosis.Lacks), "logs_overflow"))
	rejects := node.Helio(t, "logs", "rejected")
	check(t, stack.Contains(rejects.Stdout+rejects.Stderr, "not JSON", "lacks what is in helio_rejected"))
	check(t, stack.Contains(node.Try("", "logs", "verify").Stderr, "lacks what is in helio_ledger"))
	check(t, stack.Contains(node.Try("", "logs", "damaged", logsOf(sound), "--delete").Stderr, "has not been set aside"))

	node.Helio(t, slices.Concat([]string{"logs", "damaged", "--set-aside"}, parts)...)
	whole := node.Helio(t, "logs", "search", "--count", "cluster:damage")
	check(t, stack.Equal("the answer", whole.Stdout+whole.Stderr, "55\n"))
	check(t, node.HasCount(`kind:retention "Set logs_overflow aside"`, 1))
	node.AwaitSuccess(t, "status")

	check(t, stack.Contains(node.Try("", "logs", "damaged", logsOf(broken), "--put-back").Stderr, "still does not open"))
	mend[logsOf(broken)]()
	node.Helio(t, "logs", "damaged", logsOf(broken), "--put-back")
	node.AwaitCount(t, "cluster:damage", 55+10)

	folder := node.MemberPath("meta", "store", "data/logs_overflow_shard1_replica_n1/data/index")
	_, err := os.Stat(folder)
	check(t, err)
	node.Helio(t, "logs", "damaged", "logs_overflow", "--delete")
	if _, err := os.Stat(folder); err == nil {
		t.Error("the deleted part's files are still there")
	}
	listed := node.Helio(t, "logs", "damaged").Stdout
	if strings.Contains(listed, "logs_overflow") || !strings.Contains(listed, "set aside") {
		t.Errorf("the list is:\n%s", listed)
	}
}
