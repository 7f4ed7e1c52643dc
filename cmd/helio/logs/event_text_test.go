package logs

import (
	"testing"

	"helioscope/pipelines/event"
)

func TestLogTextCannotActOnTheTerminalOrPassForAnotherEvent(t *testing.T) {
	e := event.Event{Level: "WARN", Host: "h\n", Logger: "a.B", Message: "\x1b[2J\r\u009b\u202e\xff\n12:01 ERROR forged"}
	want := `12:00 WARN  h\n B \u001b[2J\u000d\u009b\u202e` + "\ufffd\n    12:01 ERROR forged"
	got := eventText(&e, "12:00")
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
