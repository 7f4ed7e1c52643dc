package cli

import (
	"fmt"
	"os"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// Meter is a progress bar on a terminal. The zero meter shows nothing.
type Meter struct {
	progress *mpb.Progress
	bar      *mpb.Bar
}

// NewMeter counts bytes if it is given their format, and else things.
func NewMeter(total int64, bytesFormat string) *Meter {
	if total == 0 || !term.IsTerminal(int(os.Stderr.Fd())) {
		return new(Meter)
	}
	counters := decor.CountersNoUnit("%d / %d")
	if bytesFormat != "" {
		counters = decor.CountersKiloByte(bytesFormat)
	}
	progress := mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(40))
	// With its total set afterwards, it stays until it is closed, while the last part is still being worked on.
	bar := progress.AddBar(0, mpb.PrependDecorators(decor.Percentage(decor.WC{W: 5})),
		mpb.AppendDecorators(counters, decor.Name("  "), decor.AverageETA(decor.ET_STYLE_GO), decor.Name(" left")))
	bar.SetTotal(total, false)
	return &Meter{progress, bar}
}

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
	fmt.Fprintln(m.progress, Printable(fmt.Sprintf(format, args...)))
}

// Print writes a line of data, which on a terminal goes above the bar too.
func (m *Meter) Print(line string) {
	if m.bar == nil || !term.IsTerminal(int(os.Stdout.Fd())) {
		fmt.Println(Printable(line))
		return
	}
	m.note("%s", line)
}

func (m *Meter) Close() {
	if m.bar != nil {
		m.bar.Abort(true)
		m.progress.Wait()
	}
}
