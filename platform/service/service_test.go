package service

import (
	"os/exec"
	"testing"

	"helioscope/platform/component"
)

func TestScriptPassesAnyTextUnchanged(t *testing.T) {
	const text = "a 'b' \"c\" $HOME `echo d`;\n*"
	dir := t.TempDir()
	command := []string{"sh", "-c", `printf '%s|' "$X" "$0" "$PWD"`, text}
	svc := Service{Site: Site{Dir: dir}, Env: map[string]string{"X": text}, Command: command}
	got, err := exec.CommandContext(t.Context(), "sh", "-c", string(svc.Script())).Output()
	want := text + "|" + text + "|" + dir + "|"
	if err != nil || string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestFingerprintChangesWithWhatNeedsARestart(t *testing.T) {
	build := func(digest string) func(component.Component) component.Location {
		return func(component.Component) component.Location { return component.Location{Digest: digest} }
	}
	for name, c := range map[string]struct {
		change   func(*Service)
		restarts bool
	}{
		"command":      {func(s *Service) { s.Command = []string{"x"} }, true},
		"variable":     {func(s *Service) { s.Env = map[string]string{"A": ""} }, true},
		"file":         {func(s *Service) { s.Files[0].Content = []byte("x") }, true},
		"build":        {func(s *Service) { s.Site.Locate = build("2") }, true},
		"watched file": {func(s *Service) { s.Files[1].Content = []byte("x") }, false},
		"time-out":     {func(s *Service) { s.StartTimeout++ }, false},
	} {
		files := []File{{Name: "a"}, {Name: "b", Watched: true}}
		svc := Service{Site: Site{Locate: build("1")}, Components: []component.Component{component.Helio}, Files: files}
		before := svc.Fingerprint()
		c.change(&svc)
		if (svc.Fingerprint() != before) != c.restarts {
			t.Errorf("%s: want restart %t", name, c.restarts)
		}
	}
}

func TestRenderQuotes(t *testing.T) {
	got, want := string(Render(`{{sh .}} {{xml .}} {{json .}}`, `a "b`)), `'a "b' a &#34;b "a \"b"`
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
