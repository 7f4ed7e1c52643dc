package hostexec

import "testing"

func TestOnlyAProgramsNameIsRecorded(t *testing.T) {
	for want, commands := range map[string][][]string{
		"curl": {{"curl", "-u", "a:secret"}, {" curl -u a:secret"}, {"curl"}},
		"":     {{"TOKEN=secret curl"}, {"'secret'"}, {}},
	} {
		for _, words := range commands {
			got := ProgramOf(words)
			if got != want {
				t.Errorf("%q: got %q, want %q", words, got, want)
			}
		}
	}
}
