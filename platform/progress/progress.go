// Package progress tells the person at the terminal what a long command is doing.
package progress

import (
	"io"
	"log"
	"time"
)

const reminderInterval = 15 * time.Second

// Reporter writes one line for each step. It is safe for concurrent use.
type Reporter struct{ out *log.Logger }

// New returns a Reporter that writes to out, which is normally standard error.
func New(out io.Writer) *Reporter {
	return &Reporter{log.New(out, "", 0)}
}

// Say writes one line.
func (r *Reporter) Say(format string, args ...any) {
	r.out.Printf(format+"\n", args...)
}

// During announces a step, runs it, and prints a reminder every 15 s while it lasts.
func (r *Reporter) During(title string, step func() error) error {
	r.Say("%s ...", title)
	started := time.Now()
	result := make(chan error, 1)
	go func() { result <- step() }()
	reminders := time.Tick(reminderInterval)
	for {
		select {
		case <-reminders:
			r.Say("%s ... %.0fs so far", title, time.Since(started).Seconds())
		case err := <-result:
			if err == nil {
				r.Say("%s: done in %.0fs", title, time.Since(started).Seconds())
			}
			return err
		}
	}
}
