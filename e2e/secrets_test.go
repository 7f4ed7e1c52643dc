//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"

	"helioscope/e2e/stack"
	metanode "helioscope/meta-node"
	"helioscope/meta-node/api"
)

func unpacked(body []byte) string {
	reader, err := gzip.NewReader(bytes.NewReader(body))
	if err != nil {
		return string(body)
	}
	content, _ := io.ReadAll(reader)
	return string(content)
}

func TestNoWayInStoresASecret(t *testing.T) {
	needsOnlyTheMetaNode(t)
	const secret = "hunTer2x"
	name := fmt.Sprintf("secrets%d", time.Now().UnixMilli())
	content, err := os.ReadFile("../pipelines/enrich/testdata/secrets.txt")
	check(t, err)
	var messages []string
	for line := range strings.Lines(string(content)) {
		if !strings.HasPrefix(line, "#") {
			messages = append(messages, strings.NewReplacer("SECRET", secret, `\n`, "\n").Replace(strings.TrimSpace(line)))
		}
	}
	body := func(way string) []byte {
		events := []map[string]string{{"id": name, "event_timestamp": name + way, "password": secret}}
		for i, message := range messages {
			id := fmt.Sprint(name, way, i)
			events = append(events, map[string]string{
				"id": id, "event_timestamp": stack.Now(), "cluster": name, "message": message, "thread": message,
			})
		}
		raw, _ := json.Marshal(events)
		return raw
	}

	// The address and the token are those that an operator is shown.
	var access struct{ Entrances []metanode.Endpoint }
	check(t, demo.JSON(&access, "meta", "access"))
	shown := slices.IndexFunc(access.Entrances, func(e metanode.Endpoint) bool { return e.Name == "ingest" })
	if shown < 0 {
		t.Fatal("meta access shows no ingest route")
	}
	route := access.Entrances[shown]
	status, _ := stack.Request(t, http.MethodPost, route.URL, bytes.NewReader(body("posted")), "Authorization", "Bearer "+route.Password)
	check(t, stack.Equal("status", status, http.StatusOK))
	demo.Publish(t, body("published"), stack.Gzip([]byte("token="+secret+" "+name)))
	file := filepath.Join(t.TempDir(), name+".log")
	header := time.Now().UTC().Format("2006-01-02 15:04:05.000") + " INFO  (main) [] o.a.s.Any "
	check(t, os.WriteFile(file, []byte(header+strings.Join(messages, "\n"+header)+"\n"), 0o600))
	demo.Helio(t, "logs", "import", "--cluster", name, file)

	demo.AwaitCount(t, "cluster:"+name, 3*len(messages))
	stored := demo.Helio(t, "logs", "search", "cluster:"+name, "--json", "--limit", "1000").Stdout
	check(t, stack.Contains(stored, "-storepass *** -list"))
	for _, reason := range []string{name + "posted", name + "published", `not a JSON array of events: found "***"`} {
		var reject api.Reject
		check(t, demo.JSON(&reject, "logs", "rejected", awaitReject(t, reason).ID))
		kept := unpacked(reject.Body)
		check(t, stack.Contains(kept, "***"))
		stored += reject.Reason + reject.Preview + kept
	}
	check(t, stack.Equal("secrets stored", strings.Count(stored, secret), 0))
}
