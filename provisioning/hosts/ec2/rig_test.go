package ec2

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/crypto/ssh"

	"helioscope/platform/cluster"
	"helioscope/platform/progress"
	"helioscope/platform/remote"
)

// rig is a Provider on the stub. It connects to no host: it notes each command, and answers with onHost.
type rig struct {
	*Provider
	*stub
	t    *testing.T
	said bytes.Buffer

	hostsMu sync.Mutex
	logins  []cluster.Login
	onHost  func(remote.Command) (string, error)
}

var created = time.Date(2026, 5, 1, 10, 0, 0, 0, time.UTC)

func newRig(t *testing.T) *rig {
	r := &rig{stub: newStub(), t: t, onHost: func(remote.Command) (string, error) { return "", nil }}
	r.console = consoleWith(testKey(1))
	server := httptest.NewUnstartedServer(r.stub)
	// The reader of an idle connection would keep synctest's clock from moving.
	server.Config.SetKeepAlivesEnabled(false)
	server.Start()
	t.Cleanup(server.Close)
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
			check(t, os.Unsetenv(name))
		}
	}
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": server.URL, "AWS_EC2_METADATA_DISABLED": "true", "AWS_REGION": "eu-west-1",
		"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test",
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		t.Setenv(name, value)
	}
	r.Provider = &Provider{home: cluster.Home{Dir: t.TempDir()}, report: progress.New(&r.said)}
	r.run = func(_ context.Context, host cluster.Host, command remote.Command) (string, error) {
		r.hostsMu.Lock()
		defer r.hostsMu.Unlock()
		r.logins = append(r.logins, host.Login)
		return r.onHost(command)
	}
	return r
}

func testKey(seed byte) string {
	key, _ := ssh.NewPublicKey(ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize)).Public())
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key)))
}

func consoleWith(key string) string {
	return "-----BEGIN SSH HOST KEY KEYS-----\r\n" + key + " root@machine\r\n-----END SSH HOST KEY KEYS-----\r\n"
}

const office = "203.0.113.0/24"

// draft is a cluster as the command line first has it.
func draft(name string, role cluster.Role, nodes int, spec LaunchSpec) *cluster.Cluster {
	if spec.OperatorRanges == nil && spec.Private == nil {
		spec.OperatorRanges = []string{office}
	}
	text, _ := json.Marshal(spec)
	return &cluster.Cluster{
		Name: name, ID: "id-of-" + name, Role: role, Provider: cluster.OnEC2, Nodes: nodes, NodesPerHost: 1,
		Owner: "ops", Created: created, LaunchSpec: text,
	}
}

// instantly runs a step on synctest's clock, where its pauses and timeouts take no time.
func (r *rig) instantly(step func(context.Context) error) (err error) {
	synctest.Test(r.t, func(t *testing.T) { err = step(t.Context()) })
	return err
}

func (r *rig) amend(c *cluster.Cluster, changes LaunchSpec) error {
	text, _ := json.Marshal(changes)
	return r.instantly(func(ctx context.Context) error {
		spec, err := r.Amend(ctx, c, text)
		if err == nil {
			c.LaunchSpec = spec
		}
		return err
	})
}

func (r *rig) destroy(c *cluster.Cluster) error {
	return r.instantly(func(ctx context.Context) error { return r.Destroy(ctx, c) })
}

// tryNew does what `new` does.
func (r *rig) tryNew(c *cluster.Cluster, changes LaunchSpec) error {
	if err := r.amend(c, changes); err != nil {
		return err
	}
	return r.instantly(func(ctx context.Context) error {
		hosts, err := r.Create(ctx, c)
		if err == nil {
			c.Hosts = hosts
		}
		return err
	})
}

func (r *rig) made(name string, role cluster.Role, nodes int, spec LaunchSpec) *cluster.Cluster {
	r.t.Helper()
	c := draft(name, role, nodes, spec)
	check(r.t, r.tryNew(c, LaunchSpec{}))
	return c
}

func (r *rig) groupOf(c *cluster.Cluster) string { return r.all("sg", "tag:"+tagID, c.ID)[0].id }

func (r *rig) openings(c *cluster.Cluster) (rules []string) {
	for _, rule := range r.all("sgr", "group-id", r.groupOf(c)) {
		f := rule.facts
		rules = append(rules, fmt.Sprintf("%s %s:%s %s%s", f["protocol"], f["first"], f["last"], f["range"], f["peer"]))
	}
	slices.Sort(rules)
	return rules
}

func (r *rig) zonesOf(c *cluster.Cluster) (letters string) {
	for _, host := range c.Hosts {
		letters += strings.TrimPrefix(r.byID(host.Instance).facts["availability-zone"], "eu-west-1")
	}
	return letters
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[Value any](t *testing.T, what string, got, want Value) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// mentions takes an error or a text.
func mentions(t *testing.T, said any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(said), part) {
			t.Errorf("%q is not in: %v", part, said)
		}
	}
}
