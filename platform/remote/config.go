// This file reads ssh_config itself, and does not ask `ssh -G`. Tried with OpenSSH 9.2, that would:
//   - need an OpenSSH client, which nothing else in helio does;
//   - refuse whole files that work here: one with a byte order mark, macOS's UseKeychain, or a newer release's Match tagged;
//   - leave the % tokens and ~ in IdentityFile, CertificateFile and ProxyCommand unexpanded, and a ProxyJump chain unresolved,
//     so only this file would go, and options.go and route.go would stay;
//   - print a list of known_hosts files without quotes, so that a path with a space cannot be read back;
//   - cost a process and about 8 ms of CPU for each host and jump host.
//
// What ssh does and this reader does not: CanonicalizeHostname, the second pass that "Match final" asks for, Match on
// tagged and localnetwork (such a block never applies), the token %j, and ~user.
//
// The ssh_config library only matches patterns here. Its own reader gives up on a whole file at most kinds of Match, which
// Red Hat's stock configuration has, and it does not look for included files under $HOME.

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

	"helioscope/platform/textfile"
)

const (
	systemFolder    = "/etc/ssh"
	maxIncludeDepth = 16
)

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
	text, err := textfile.Read(file)
	if err != nil {
		return fmt.Errorf("read ssh_config: %w", err)
	}
	applies := true
	for line := range strings.Lines(text) {
		fields := configLine.FindStringSubmatch(strings.TrimSpace(line))
		if fields == nil {
			continue
		}
		keyword, rest := strings.ToLower(fields[1]), fields[2]
		switch {
		case keyword == "host":
			applies = matches(o.alias, words(rest))
		case keyword == "match":
			applies = o.match(ctx, words(rest))
		case !applies:
			continue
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

// match tells whether a Match line applies. A line with an unknown or incomplete criterion does not.
func (o *options) match(ctx context.Context, criteria []string) bool {
	subjects := map[string]string{"host": o.host(), "originalhost": o.alias, "user": o.user(), "localuser": localUser()}
	for i := 0; i < len(criteria); i++ {
		criterion, negated := strings.CutPrefix(strings.ToLower(criteria[i]), "!")
		subject, isPattern := subjects[criterion]
		hasArgument := i+1 < len(criteria)
		var holds bool
		switch {
		case criterion == "all" || criterion == "final":
			holds = true
		case criterion == "canonical":
			holds = false
		case criterion == "exec" && hasArgument:
			i++
			holds = exec.CommandContext(ctx, "sh", "-c", o.expand(criteria[i])).Run() == nil
		case isPattern && hasArgument:
			i++
			holds = matches(subject, strings.Split(criteria[i], ","))
		default:
			return false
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
