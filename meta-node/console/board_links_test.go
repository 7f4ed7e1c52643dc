package console

import (
	"net/http"
	"net/url"
	"testing"
)

func TestABoardsLinkCoversTheLinesBehindIt(t *testing.T) {
	const zoom = "&from=2026-01-01T09:00:00Z&to=2026-01-01T09:00:30Z&var-cluster=shop&var-collection=books"
	for link, want := range map[string][2]string{
		"board=helio-jvm" + zoom:          {"cluster:shop", "2026-01-01T08:58:30.000Z"},
		"board=helio-queries" + zoom:      {"cluster:shop collection:books", "2026-01-01T08:58:30.000Z"},
		"q=" + zoom:                       {"cluster:shop collection:books", "2026-01-01T09:00:00.000Z"},
		"board=helio-queries&from=now-1h": {"", "1h"},
	} {
		landing, err := url.Parse(get(t, "/logs?"+link).Header().Get("Location"))
		if err != nil {
			t.Fatal(err)
		}
		got := [2]string{landing.Query().Get("q"), landing.Query().Get("since")}
		if got != want {
			t.Errorf("%s: got %q, want %q", link, got, want)
		}
	}
}

func TestADayThatNeverWasIsRefused(t *testing.T) {
	for _, path := range []string{"/logs?from=20260231", "/logs?from=2026-02-31", "/api/v1/logs/search?since=2026-02-31"} {
		reply := get(t, path)
		if reply.Code != http.StatusBadRequest {
			t.Errorf("%s: got %d, %s", path, reply.Code, reply.Body)
		}
	}
}
