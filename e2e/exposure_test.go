//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"helioscope/e2e/stack"
)

func TestNothingIsOpenBeyondLoopbackOrShowsASecret(t *testing.T) {
	proc, err := procfs.NewDefaultFS()
	check(t, err)
	v4, _ := proc.NetTCP()
	v6, _ := proc.NetTCP6()
	listeners := 0
	processes, err := demo.Processes()
	check(t, err)
	for _, process := range processes {
		open, _ := process.FileDescriptorTargets()
		commandLine, _ := process.CmdLine()
		for _, socket := range append(v4, v6...) {
			const listening = 0x0A
			if socket.St == listening && stack.Contains(strings.Join(open, " "), fmt.Sprintf("socket:[%d]", socket.Inode)) == nil {
				listeners++
				if !socket.LocalAddr.IsLoopback() {
					t.Errorf("%v listens on %s:%d", commandLine[0], socket.LocalAddr, socket.LocalPort)
				}
			}
		}
		for name, secret := range demo.Meta.Secrets {
			if strings.Contains(strings.Join(commandLine, " "), secret) {
				t.Errorf("%s is on the command line of %s", name, commandLine[0])
			}
		}
	}
	if listeners < 15 {
		t.Errorf("only %d listeners were seen", listeners)
	}
	check(t, filepath.Walk(demo.Dir, func(path string, info os.FileInfo, err error) error {
		if err != nil || !info.Mode().IsRegular() || info.Mode().Perm() == 0o600 || strings.Contains(path, "/data/") {
			return nil //nolint:nilerr // Services delete files as we walk.
		}
		content, _ := os.ReadFile(path)
		for name, secret := range demo.Meta.Secrets {
			if strings.Contains(string(content), secret) {
				t.Errorf("%s is in %s, which has mode %s", name, path, info.Mode())
			}
		}
		return nil
	}))
}

func TestPagesGiveReadOnlyAccess(t *testing.T) {
	banana := demo.URL("banana")
	for address, want := range map[string]int{
		banana + "/solr/logs/select?q=*:*":                           http.StatusOK,
		banana + "/solr/logs/select?q=*:*&shards=127.0.0.1:1/solr/x": http.StatusBadRequest,
		banana + "/solr/logs/select?qt=/update&stream.body=x":        http.StatusBadRequest,
		banana + "/solr/logs/update?commit=true":                     http.StatusForbidden,
		banana + "/solr/admin/collections?action=LIST":               http.StatusForbidden,
		demo.URL("console") + "/api/v1/logs/search?q=qtime%3Eten":    http.StatusBadRequest,
	} {
		status, _ := stack.Request(t, http.MethodGet, address, nil)
		check(t, stack.Equal(address, status, want))
	}
	demo.Publish(t, stack.Message(stack.Numbered("readonly", 1, 1, time.Now())...))
	demo.AwaitCount(t, "cluster:readonly", 1)
	// Were it read as a query parser, each of these would match everything.
	for _, params := range []url.Values{
		{"q": {"{!func}1"}, "fq": {"level:NONE OR cluster:readonly"}},
		{"q": {"*:*"}, "fq": {"{!func}987654321"}},
		{"q": {"*:*"}, "fq": {`_query_:"{!func}987654321"`}},
	} {
		_, body := stack.Get(t, banana+"/solr/logs/select", params)
		check(t, stack.Contains(body, `"numFound":0,`))
	}
	status, _ := stack.Request(t, http.MethodGet, demo.URL("console")+"/api/v1/logs/search", nil, "Host", "elsewhere.example")
	check(t, stack.Equal("another host name", status, http.StatusMisdirectedRequest))
}
