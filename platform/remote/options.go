package remote

import (
	"cmp"
	"crypto/sha1"
	"fmt"
	"os"
	"os/user"
	"regexp"
	"strconv"
	"strings"
	"time"

	"helioscope/platform/timerange"
)

// options are what the ssh_config files say of one host.
type options struct {
	alias string
	// values has each keyword's arguments, by the keyword in lower case, in the order that they were met.
	values map[string][]string
}

// get returns a keyword's first value, which is the one that counts in ssh_config.
func (o *options) get(keyword string) string {
	for _, value := range o.values[keyword] {
		all := words(value)
		if len(all) > 0 {
			return all[0]
		}
	}
	return ""
}

func (o *options) host() string {
	return strings.NewReplacer("%%", "%", "%h", o.alias).Replace(cmp.Or(o.get("hostname"), "%h"))
}

func (o *options) port() string { return cmp.Or(o.get("port"), "22") }
func (o *options) user() string { return cmp.Or(o.get("user"), localUser()) }

// duration reads seconds, or a time with units. It is 0 for anything else.
func (o *options) duration(keyword string) time.Duration {
	length, err := timerange.ParseDuration(o.get(keyword))
	if err != nil {
		length, _ = timerange.ParseDuration(o.get(keyword) + "s")
	}
	return length
}

// expand fills in the % tokens.
func (o *options) expand(text string) string {
	local, _ := os.Hostname()
	short, _, _ := strings.Cut(local, ".")
	return strings.NewReplacer(
		"%%", "%", "%h", o.host(), "%n", o.alias, "%p", o.port(), "%r", o.user(), "%k", cmp.Or(o.get("hostkeyalias"), o.alias),
		"%d", home(), "%u", localUser(), "%i", strconv.Itoa(os.Getuid()), "%l", local, "%L", short,
		"%C", fmt.Sprintf("%x", sha1.Sum([]byte(local+o.host()+o.port()+o.user()))),
	).Replace(text)
}

var variable = regexp.MustCompile(`\$\{\w+\}`)

func (o *options) path(text string) string {
	rest, found := strings.CutPrefix(text, "~/")
	if found {
		text = "%d/" + rest
	}
	return variable.ReplaceAllStringFunc(o.expand(text), os.ExpandEnv)
}

func (o *options) paths(lines ...string) []string {
	var all []string
	for _, line := range lines {
		for _, word := range words(line) {
			if word != "none" {
				all = append(all, o.path(word))
			}
		}
	}
	return all
}

func home() string {
	dir, _ := os.UserHomeDir()
	me, err := user.Current()
	if dir == "" && err == nil {
		return me.HomeDir
	}
	return dir
}

func localUser() string {
	me, err := user.Current()
	if err != nil {
		return os.Getenv("USER")
	}
	return me.Username
}
