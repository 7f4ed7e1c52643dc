package disk

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
)

var digits = regexp.MustCompile(`\d+`)

// Tail is LastLines of a file.
func Tail(path string, lines int) string {
	const window = 256 << 10
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	info, err := file.Stat()
	if err == nil && info.Size() > window {
		_, _ = file.Seek(-window, io.SeekEnd)
	}
	content, _ := io.ReadAll(io.LimitReader(file, window))
	return LastLines(string(content), lines)
}

// LastLines returns the last lines of a log, indented for an error message, or "" if there are none.
// Stack frames and repeats are left out: they would push the line that names the cause out of view.
func LastLines(content string, lines int) string {
	var kept []string
	seen := map[string]bool{}
	// Go from the end, so that the last copy of a repeated line is the one that is kept.
	for _, line := range slices.Backward(strings.Split(content, "\n")) {
		bare := strings.TrimSpace(line)
		shape := digits.ReplaceAllString(bare, "")
		if bare == "" || seen[shape] || strings.HasPrefix(bare, "at ") || strings.HasPrefix(bare, "... ") {
			continue
		}
		seen[shape] = true
		kept = append(kept, fmt.Sprintf("  | %.300s", strings.TrimRight(line, "\r\n")))
	}
	kept = kept[:min(len(kept), lines)]
	slices.Reverse(kept)
	return strings.Join(kept, "\n")
}
