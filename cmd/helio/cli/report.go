package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"

	"helioscope/platform/render"
)

// CheckReportPath refuses to overwrite a file that is not named like a report. A user who forgets the flag's value would
// otherwise lose the log that follows it on the command line.
func CheckReportPath(flag, path, ending string) error {
	info, err := os.Stat(path)
	hasContent := err == nil && info.Size() > 0 && info.Mode().IsRegular()
	isReport := strings.Contains(strings.ToLower(path), strings.TrimSuffix(ending, "l")) // .htm passes for .html.
	if hasContent && !isReport {
		return Usagef("--%s would overwrite %s; give it a name that ends in %s", flag, path, ending)
	}
	return nil
}

// WriteReport writes to a file, or to standard output for "-".
func WriteReport(path string, write func(io.Writer) error) error {
	var report bytes.Buffer
	if err := write(&report); err != nil {
		return err
	}
	if path == "-" {
		_, err := fmt.Print(render.Printable(report.String()))
		return err
	}
	if err := os.WriteFile(path, report.Bytes(), 0o644); err != nil {
		return err
	}
	Note("Wrote %s", path)
	return nil
}
