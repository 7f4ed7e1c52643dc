package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheCommittedFilesAreThoseOfTheRunbooks(t *testing.T) {
	files, err := render("..")
	if err != nil {
		t.Fatal(err)
	}
	for name, fresh := range files {
		committed, _ := os.ReadFile(filepath.Join("..", name))
		if string(committed) != string(fresh) {
			t.Errorf("%s is out of date; run `make generate`", name)
		}
	}
	row := "| [HostDown](../alerts/runbooks/HostDown.md) | critical | 30s | Nothing on a host answers. |"
	if !strings.Contains(string(files[manualPage]), row) {
		t.Errorf("the manual lacks %s", row)
	}
}

func TestARunbookWithoutAWholeRuleIsRefused(t *testing.T) {
	page, err := os.ReadFile("../runbooks/HostDown.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, damage := range []struct{ from, to, want string }{
		{"## Rule", "## Rules", "needs a block of YAML"},
		{"group: helio-hosts", "group: hosts", `there is no group "hosts"`},
		{"fires_when:", "# fires_when:", "needs fires_when"},
		{"fires_when:", "when:", "field when not found"},
		{"alert: HostDown", "alert: HostGone", "must be the alert HostDown"},
		{"annotations:", "notes:", "with annotations"},
	} {
		_, err := readRunbook("HostDown", strings.Replace(string(page), damage.from, damage.to, 1))
		if err == nil || !strings.Contains(err.Error(), damage.want) {
			t.Errorf("with %q: got %v, want %q", damage.to, err, damage.want)
		}
	}
}
