package remote

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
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
	// defaultKeys says that no key was named, so keyFiles are the ones that ssh tries by default, and may be missing.
	defaultKeys    bool
	identitiesOnly bool
	agent          string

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
	if chain == "" || chain == "none" {
		return r, nil
	}
	if jumps == maxJumps {
		return nil, fmt.Errorf("the way through the jump host %s leads in a circle: give it `ProxyJump none` in ssh_config", chain)
	}
	r.jump, err = lastJump(to, chain)
	if err != nil {
		return nil, err
	}
	// Resolving the jump host now finds a circle, which would otherwise deadlock the connection.
	_, err = resolve(ctx, *r.jump, jumps+1)
	return r, err
}

// lastJump returns the hop just before a host. It inherits the host's files but not AcceptNewKey, which is for that host alone.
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
	r.keyFiles = append(r.keyFiles, o.paths(o.values["identityfile"]...)...)
	r.defaultKeys = o.values["identityfile"] == nil && (to.IdentityFile == "" || to.isJump)
	if r.defaultKeys {
		r.keyFiles = append(r.keyFiles, o.paths("~/.ssh/id_ed25519 ~/.ssh/id_ecdsa ~/.ssh/id_rsa")...)
	}
	r.certificateFiles = o.paths(o.values["certificatefile"]...)
	r.identitiesOnly = strings.EqualFold(o.get("identitiesonly"), "yes")
	agent := o.get("identityagent")
	switch {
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
	own := o.paths(firstOr(o.values["userknownhostsfile"], "~/.ssh/known_hosts ~/.ssh/known_hosts2"))
	global := o.paths(firstOr(o.values["globalknownhostsfile"], systemFolder+"/ssh_known_hosts"))
	switch {
	case to.KnownHostsFile != "" && to.isJump:
		own = append(own, to.KnownHostsFile)
	case to.KnownHostsFile != "":
		own = []string{to.KnownHostsFile}
	}
	r.recordIn = firstOr(own, os.DevNull)
	r.knownHostsFiles = slices.Concat(own, global)
	checking := strings.ToLower(o.get("stricthostkeychecking"))
	r.acceptNewKey = to.AcceptNewKey || slices.Contains([]string{"accept-new", "no", "off", "false"}, checking)
}

func firstOr(values []string, fallback string) string { return append(values, fallback)[0] }
