package capacity

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"helioscope/lab/loadtest"
	"helioscope/platform/render"
	"helioscope/platform/textfile"
)

const maxCSVBytes = 8 << 20

// Choice is what to take from a table.
type Choice struct {
	// X and Y are the headings of the two columns.
	X, Y string
	// Where keeps only the rows whose columns have these values.
	Where map[string]string
	// Decimal is "." or ",", for a table that does not show which mark it uses.
	Decimal string
}

// Data are the measurements, with the names of their columns.
type Data struct {
	XName, YName string
	X, Y         []float64
	Warnings     []string
}

func (d *Data) warn(format string, args ...any) {
	d.Warnings = append(d.Warnings, fmt.Sprintf(format, args...))
}

// ReadRun reads two columns of a load test's results, without the steps whose latency says nothing about the cluster.
func ReadRun(run *loadtest.Run, choice Choice) (Data, error) {
	var results bytes.Buffer
	leftOut, err := run.WriteStableCSV(&results)
	if err != nil {
		return Data{}, err
	}
	data, err := ReadCSV(&results, choice)
	if err != nil {
		return Data{}, err
	}
	if leftOut > 0 {
		data.warn("Left out as unstable, failing or cut short: %s.", render.Counted(leftOut, "step"))
	}
	return data, nil
}

// ReadCSV reads two columns of a table, however a spreadsheet has saved it.
func ReadCSV(in io.Reader, choice Choice) (Data, error) {
	content, err := io.ReadAll(io.LimitReader(textfile.NewReader(in), maxCSVBytes+1))
	switch {
	case err != nil:
		return Data{}, err
	case bytes.ContainsRune(content, 0):
		return Data{}, errors.New("it is not text; save the sheet as CSV in UTF-8")
	case len(content) > maxCSVBytes:
		return Data{}, fmt.Errorf("it is over %d MiB; give one row for each measured setting, not one for each request", maxCSVBytes>>20)
	}
	// Going through runes replaces each byte that is not UTF-8, so that a heading is safe to show.
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(bytes.Runes(content)))
	t, err := findTable(text, choice)
	if err != nil {
		return Data{}, err
	}
	if err := t.filter(choice.Where); err != nil {
		return Data{}, err
	}
	return t.read(choice)
}
