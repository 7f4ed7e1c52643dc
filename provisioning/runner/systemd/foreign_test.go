package systemd

import (
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"helioscope/platform/service"
)

func TestAHookComesOutAsItWentIn(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	line, older := HookLine(service.Site{Dir: "/srv/helio/a/solr-1"}), HookLine(service.Site{Dir: "/srv/helio/b/solr-1"})
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{"A=1", "\n", "\r\n", "# Helioscope", " ", "\xe9", "\ufeff"}))
	rapid.Check(t, func(t *rapid.T) {
		original := strings.Join(pieces.Draw(t, "file"), "")
		hooked := withHook(withHook(original, older), line)
		if hooked != original+"\n"+line+"\n" || withHook(hooked, line) != hooked || withHook(hooked, "") != original {
			t.Fatalf("%q became %q, and then %q", original, hooked, withHook(hooked, ""))
		}
	})
	for before, want := range map[string]string{"A=1": "A=1\nB=2\n", "A=1\n": "A=1\nB=2\n"} {
		got := withHook(withHook(before, line)+"B=2\n", "")
		if got != want {
			t.Errorf("with a line added since: got %q, want %q", got, want)
		}
	}
}
