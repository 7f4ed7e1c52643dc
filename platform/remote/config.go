package remote

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/kevinburke/ssh_config"
)

var systemFolder = "/etc/ssh"

const maxIncludeDepth = 16

// options are what the ssh_config files say of one host.
//
// The library only matches patterns here. Its reader gives up on a whole file at most kinds of Match, which Red Hat's
// stock configuration has, and does not look for included files under $HOME.
type options struct {
	alias string
	// values has each keyword's arguments, by the keyword in lower case, in the order that they were met.
	values map[string][]string
}

func readOptions(ctx context.Context, to hop) (*options, error) {
	o := &options{alias: to.Destination, values: map[string][]string{}}
	if to.User != "" {
		o.values["user"] = []string{to.User}
	}
	if to.Port != 0 {
		o.values["port"] = []string{fmt.Sprint(to.Port)}
	}
	own := filepath.Join(home(), ".ssh")
	if to.ConfigFile != "" {
		return o, o.read(ctx, to.ConfigFile, own, 0)
	}
	for _, file := range []string{filepath.Join(own, "config"), filepath.Join(systemFolder, "ssh_config")} {
		if err := o.read(ctx, file, filepath.Dir(file), 0); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return o, nil
}

var configLine = regexp.MustCompile(`^(\w+)(?:\s*=\s*|\s+)(.*)$`)

func (o *options) read(ctx context.Context, file, includeFrom string, depth int) error {
	if depth > maxIncludeDepth {
		return fmt.Errorf("%s includes itself: remove that Include", file)
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return fmt.Errorf("read ssh_config: %w", err)
	}
	applies := true
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		parts := configLine.FindStringSubmatch(strings.TrimSpace(line))
		if parts == nil {
			continue
		}
		switch keyword, rest := strings.ToLower(parts[1]), parts[2]; {
		case keyword == "host":
			applies = matches(o.alias, words(rest))
		case keyword == "match":
			applies = o.match(ctx, words(rest))
		case !applies:
		case keyword == "include":
			if err := o.include(ctx, words(rest), includeFrom, depth); err != nil {
				return err
			}
		case keyword == "proxyjump" || keyword == "proxycommand":
			// Whichever comes first rules out the other.
			if o.values["proxyjump"] == nil && o.values["proxycommand"] == nil {
				o.values[keyword] = []string{rest}
			}
		default:
			o.values[keyword] = append(o.values[keyword], rest)
		}
	}
	return nil
}

func (o *options) include(ctx context.Context, patterns []string, from string, depth int) error {
	for _, pattern := range patterns {
		pattern = o.path(pattern)
		if !filepath.IsAbs(pattern) {
			pattern = filepath.Join(from, pattern)
		}
		files, _ := filepath.Glob(pattern)
		for _, file := range files {
			info, err := os.Stat(file)
			if err != nil || info.IsDir() {
				continue
			}
			if err := o.read(ctx, file, from, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

// match judges a Match line. One with a criterion that is not known here does not apply.
func (o *options) match(ctx context.Context, criteria []string) bool {
	for len(criteria) > 0 {
		criterion, negated := strings.CutPrefix(strings.ToLower(criteria[0]), "!")
		criteria = criteria[1:]
		holds := criterion == "all" || criterion == "final"
		if !holds && criterion != "canonical" {
			if len(criteria) == 0 {
				return false
			}
			subjects := map[string]string{"host": o.host(), "originalhost": o.alias, "user": o.user(), "localuser": localUser()}
			subject, known := subjects[criterion]
			if known {
				holds = matches(subject, strings.Split(criteria[0], ","))
			} else if criterion == "exec" {
				holds = exec.CommandContext(ctx, "sh", "-c", o.expand(criteria[0])).Run() == nil
			} else {
				return false
			}
			criteria = criteria[1:]
		}
		if holds == negated {
			return false
		}
	}
	return true
}

func matches(name string, patterns []string) bool {
	var block ssh_config.Host
	for _, text := range patterns {
		pattern, err := ssh_config.NewPattern(text)
		if err == nil {
			block.Patterns = append(block.Patterns, pattern)
		}
	}
	return block.Matches(name)
}

var configWord = regexp.MustCompile(`"([^"]*)"|'([^']*)'|((?:\\ |\S)+)`)

// words splits a keyword's arguments, up to a comment.
func words(text string) []string {
	var all []string
	for _, found := range configWord.FindAllStringSubmatch(text, -1) {
		if strings.HasPrefix(found[3], "#") {
			break
		}
		all = append(all, found[1]+found[2]+strings.ReplaceAll(found[3], `\ `, " "))
	}
	return all
}

// get gives a keyword's value. The first one met counts.
func (o *options) get(keyword string) string {
	for _, value := range o.values[keyword] {
		all := words(value)
		if len(all) > 0 {
			return all[0]
		}
	}
	return ""
}
