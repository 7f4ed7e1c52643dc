package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
)

// CheckReportPath keeps a flag that has taken a log's name for its value from overwriting that log.
func CheckReportPath(flag, path, ending string) error {
	info, err := os.Stat(path)
	if err == nil && info.Size() > 0 && info.Mode().IsRegular() && !strings.Contains(strings.ToLower(path), strings.TrimSuffix(ending, "l")) {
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
		_, err := fmt.Print(Printable(report.String()))
		return err
	}
	if err := os.WriteFile(path, report.Bytes(), 0o644); err != nil {
		return err
	}
	Note("Wrote %s", path)
	return nil
}
