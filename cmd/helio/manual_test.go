package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// manualPages are the pages that people read, by path.
func manualPages(t *testing.T) map[string]string {
	t.Helper()
	pages := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "alerts/runbooks/*.md"} {
		paths, _ := filepath.Glob("../../" + pattern)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			pages[path] = string(text)
		}
	}
	return pages
}

func TestTheManualShowsOnlyCommandsAndFlagsThatExist(t *testing.T) {
	var (
		shown  = regexp.MustCompile("(?m)`helio ([^`]+)`|^(?:\\$ |bin/)helio (.+)|^helio (.*--.*|\\S+(?: \\S+){0,4})$")
		quoted = regexp.MustCompile(`'[^']*'|"[^"]*"|(?s) (?:#|--|\|) .*`)
		flag   = regexp.MustCompile(`--([a-z][\w-]*)`)
	)
	checked := 0
	for path, text := range manualPages(t) {
		for _, match := range shown.FindAllStringSubmatch(text, -1) {
			line := quoted.ReplaceAllString(match[1]+match[2]+match[3], "")
			root := newRootCommand()
			root.InitDefaultCompletionCmd()
			command, rest, err := root.Find(strings.Fields(line))
			checked++
			if err != nil || command.HasSubCommands() && len(rest) > 0 && !strings.HasPrefix(rest[0], "-") {
				t.Errorf("%s: `helio %s` is no command", path, line)
				continue
			}
			command.InitDefaultHelpFlag()
			for _, name := range flag.FindAllStringSubmatch(line, -1) {
				if command.Flag(name[1]) == nil {
					t.Errorf("%s: `helio %s` has no %s", path, line, name[0])
				}
			}
		}
	}
	if checked < 100 {
		t.Errorf("found only %d commands", checked)
	}
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	var (
		link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
		heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
		punctuation = regexp.MustCompile(`[^\w -]`)
	)
	pages := manualPages(t)
	for path, text := range pages {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			hasAnchor := slices.ContainsFunc(heading.FindAllStringSubmatch(pages[target], -1), func(h []string) bool {
				return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == match[2]
			})
			if _, err := os.Stat(target); err != nil || match[2] != "" && !hasAnchor {
				t.Errorf("%s: %s leads nowhere", path, match[0][1:])
			}
		}
	}
}
