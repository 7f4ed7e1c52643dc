package remote

import (
	"cmp"
	"context"
	"crypto/sha1"
	"fmt"
	"net"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"helioscope/platform/cluster"
)

const (
	defaultTimeout       = 15 * time.Second
	defaultAliveInterval = 5 * time.Second
	defaultAliveCount    = 4
	maxJumps             = 8
)

// hop is a host, or a jump host on the way to one.
type hop struct {
	cluster.Login
	isJump bool
}

// route is a hop with everything that ssh_config adds to it.
type route struct {
	host, port, user string
	jump             *hop
	proxyCommand     string

	timeout, aliveInterval time.Duration
	aliveCount             int

	keyFiles, certificateFiles []string
	// usualKeys says that no key was named, and keyFiles are those that ssh looks for.
	usualKeys, onlyKeyFiles bool
	agent                   string

	// knownAs is the host and port in known_hosts. A new key is recorded in recordIn.
	knownAs, recordIn string
	knownHostsFiles   []string
	acceptNewKey      bool
}

func (r *route) address() string { return net.JoinHostPort(r.host, r.port) }

func resolve(ctx context.Context, to hop, jumps int) (*route, error) {
	if err := CheckLogin(to.Login); err != nil {
		return nil, err
	}
	o, err := readOptions(ctx, to)
	if err != nil {
		return nil, err
	}
	r := &route{host: o.host(), port: o.port(), user: o.user()}
	if _, err := parsePort(r.port); err != nil {
		return nil, fmt.Errorf("ssh_config: %w", err)
	}
	r.timeout = cmp.Or(o.duration("connecttimeout"), defaultTimeout)
	r.aliveInterval = cmp.Or(o.duration("serveraliveinterval"), defaultAliveInterval)
	count, _ := strconv.Atoi(o.get("serveralivecountmax"))
	r.aliveCount = cmp.Or(max(count, 0), defaultAliveCount)
	r.chooseKeys(to, o)
	r.chooseKnownHosts(to, o)

	command := o.values["proxycommand"]
	if command != nil && to.Jump == "" && o.get("proxycommand") != "none" {
		r.proxyCommand = o.expand(command[0])
	}
	chain := cmp.Or(to.Jump, o.expand(o.get("proxyjump")))
	if chain != "" && chain != "none" {
		if jumps == maxJumps {
			return nil, fmt.Errorf("the way through the jump host %s leads in a circle: give it `ProxyJump none` in ssh_config", chain)
		}
		r.jump, err = lastJump(to, chain)
		if err != nil {
			return nil, err
		}
		if _, err := resolve(ctx, *r.jump, jumps+1); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// lastJump is the hop before a host. It may take the host's key, but is never trusted unseen on the host's account.
func lastJump(to hop, chain string) (*hop, error) {
	comma := strings.LastIndex(chain, ",")
	login, err := ParseDestination(strings.TrimPrefix(chain[comma+1:], "ssh://"))
	if err != nil {
		return nil, fmt.Errorf("jump host: %w", err)
	}
	login.Jump = chain[:max(comma, 0)]
	login.IdentityFile, login.ConfigFile, login.KnownHostsFile = to.IdentityFile, to.ConfigFile, to.KnownHostsFile
	return &hop{Login: login, isJump: true}, nil
}

func (r *route) chooseKeys(to hop, o *options) {
	if to.IdentityFile != "" {
		r.keyFiles = []string{to.IdentityFile}
	}
	r.keyFiles = append(r.keyFiles, o.paths(o.values["identityfile"])...)
	r.usualKeys = o.values["identityfile"] == nil && (to.IdentityFile == "" || to.isJump)
	if r.usualKeys {
		r.keyFiles = append(r.keyFiles, o.paths([]string{"~/.ssh/id_ed25519 ~/.ssh/id_ecdsa ~/.ssh/id_rsa"})...)
	}
	r.certificateFiles = o.paths(o.values["certificatefile"])
	r.onlyKeyFiles = strings.EqualFold(o.get("identitiesonly"), "yes")
	switch agent := o.get("identityagent"); {
	case agent == "" || agent == "SSH_AUTH_SOCK":
		r.agent = os.Getenv("SSH_AUTH_SOCK")
	case strings.HasPrefix(agent, "$"):
		r.agent = os.ExpandEnv(agent)
	case agent != "none":
		r.agent = o.path(agent)
	}
}

func (r *route) chooseKnownHosts(to hop, o *options) {
	r.knownAs = strings.ToLower(r.address())
	alias := o.get("hostkeyalias")
	if alias != "" {
		r.knownAs = net.JoinHostPort(strings.ToLower(alias), "22")
	}
	own := o.paths(append(o.values["userknownhostsfile"], "~/.ssh/known_hosts ~/.ssh/known_hosts2")[:1])
	global := o.paths(append(o.values["globalknownhostsfile"], filepath.Join(systemFolder, "ssh_known_hosts"))[:1])
	switch {
	case to.KnownHostsFile != "" && to.isJump:
		own = append(own, to.KnownHostsFile)
	case to.KnownHostsFile != "":
		own = []string{to.KnownHostsFile}
	}
	r.recordIn = append(own, os.DevNull)[0]
	r.knownHostsFiles = slices.Concat(own, global)
	r.acceptNewKey = to.AcceptNewKey || slices.Contains([]string{"accept-new", "no", "off", "false"}, strings.ToLower(o.get("stricthostkeychecking")))
}

func (o *options) host() string {
	return strings.NewReplacer("%%", "%", "%h", o.alias).Replace(cmp.Or(o.get("hostname"), "%h"))
}

func (o *options) port() string { return cmp.Or(o.get("port"), "22") }
func (o *options) user() string { return cmp.Or(o.get("user"), localUser()) }

// duration reads seconds, or a time with units. It is 0 for anything else.
func (o *options) duration(keyword string) time.Duration {
	d, err := time.ParseDuration(o.get(keyword))
	if err != nil {
		d, _ = time.ParseDuration(o.get(keyword) + "s")
	}
	return max(d, 0)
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

func (o *options) paths(lines []string) []string {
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
	if err == nil {
		return me.Username
	}
	return os.Getenv("USER")
}
