package cli

import (
	"fmt"
	"os"

	"helioscope/platform/render"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// Meter is a progress bar on a terminal. It shows nothing until it is started.
type Meter struct {
	progress *mpb.Progress
	bar      *mpb.Bar
}

// Count starts a new bar for a total number of things, and returns the function to call for each.
func (m *Meter) Count(total int64) (each func()) {
	m.start(total, decor.CountersNoUnit("%d / %d"))
	return func() { m.Add(1) }
}

func (m *Meter) start(total int64, counters decor.Decorator) {
	m.Close()
	*m = Meter{}
	if total == 0 || !term.IsTerminal(int(os.Stderr.Fd())) {
		return
	}
	m.progress = mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(40))
	m.bar = m.progress.AddBar(0, mpb.PrependDecorators(decor.Percentage(decor.WC{W: 5})),
		mpb.AppendDecorators(counters, decor.Name("  "), decor.AverageETA(decor.ET_STYLE_GO), decor.Name(" left")))
	// Setting the total afterwards keeps the bar from ending at 100%, while the last events are still being worked on.
	m.bar.SetTotal(total, false)
}

// Add moves the bar on. Any number of goroutines may call it.
func (m *Meter) Add(count int) {
	if m.bar != nil {
		m.bar.IncrBy(count)
	}
}

// note writes a line above the bar.
func (m *Meter) note(format string, args ...any) {
	if m.bar == nil {
		Note(format, args...)
		return
	}
	fmt.Fprintln(m.progress, render.Printable(fmt.Sprintf(format, args...)))
}

// Print writes a line of data, which on a terminal goes above the bar too.
func (m *Meter) Print(line string) {
	if m.bar == nil || !term.IsTerminal(int(os.Stdout.Fd())) {
		fmt.Println(render.Printable(line))
		return
	}
	m.note("%s", line)
}

// Close removes the bar from the terminal.
func (m *Meter) Close() {
	if m.bar != nil {
		m.bar.Abort(true)
		m.progress.Wait()
	}
}
