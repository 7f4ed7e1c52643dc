package lifecycle

import (
	"context"
	"regexp"
	"strings"
	"testing"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/progress"
)

var pauseLine = regexp.MustCompile(`s/(\w+): waiting (\w+) for clients to use (\w+) again`)

func TestANodeStopsOnlyAfterClientsCouldTakeItsPartnersBack(t *testing.T) {
	for _, c := range []struct {
		name, holders, setting, want string
		remote, resumed              bool
	}{
		{name: "all share a shard", holders: "n1 n2 n3", remote: true, want: "n3 1m0s n2, n1 1m0s n3"},
		{name: "a node that shares nothing neither waits nor is waited for", holders: "n1 n3", remote: true, want: "n1 1m0s n3"},
		{name: "the roll before was interrupted", holders: "n1 n2 n3", remote: true, resumed: true, want: "n3 1m0s n2, n1 1m0s n3"},
		{name: "it is switched off", holders: "n1 n2 n3", remote: true, setting: "0s"},
		{name: "a local cluster", holders: "n1 n2 n3"},
		{name: "a local cluster that asks for it", holders: "n1 n3", setting: "10s", want: "n1 10s n3"},
	} {
		onMachine(t, func(t *testing.T, m *machine) {
			cloud, _ := m.startCloud(strings.Fields(c.holders)...)
			m.Overrides["solr.restart_pause"] = c.setting
			if c.remote {
				m.Providers[cluster.OverSSH], cloud.Provider = m.Providers[cluster.Local], cluster.OverSSH
			}
			if c.resumed {
				ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
				defer cancel()
				m.expect(m.Restart(ctx, cloud), "deadline", "+s/n2 -s/n2")
			}
			var said strings.Builder
			m.Report = progress.New(&said)
			began := time.Now()
			if err := m.Restart(t.Context(), cloud); err != nil {
				t.Fatal(err)
			}
			var pauses []string
			var total time.Duration
			for _, match := range pauseLine.FindAllStringSubmatch(said.String(), -1) {
				length, _ := time.ParseDuration(match[2])
				pauses, total = append(pauses, strings.Join(match[1:], " ")), total+length
			}
			got, took := strings.Join(pauses, ", "), time.Since(began)
			if got != c.want || took < total || took > total+9*time.Second {
				t.Errorf("%s: took %s with the pauses %q, want %q", c.name, took, got, c.want)
			}
		})
	}
}
