package lifecycle

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/progress"
	"helioscope/platform/service"
	"helioscope/platform/settings"
)

// As solr.java_options, deadly makes a Solr node exit at once, and stuck keeps it from ever being ready.
const deadly, stuck = "-Xbad", "-Xstuck"

// machine is a host that exists only in memory, with a manager for it. Members go by "cluster/member".
type machine struct {
	*Manager
	t *testing.T

	mu        sync.Mutex
	processes map[string]service.Process
	busyPorts map[int]string
	watched   map[string]string
	lastPID   int
	actions   []string
	lastAt    time.Time
	// wave has the actions of one instant, whose order is chance.
	wave []string
}

// onMachine runs a test on a clock of its own, so that waiting takes no time.
func onMachine(t *testing.T, test func(*testing.T, *machine)) {
	synctest.Test(t, func(t *testing.T) {
		m := &machine{t: t, processes: map[string]service.Process{}, busyPorts: map[int]string{}, watched: map[string]string{}}
		m.Manager = &Manager{
			Home: cluster.Home{Dir: t.TempDir()}, Report: progress.New(io.Discard), Overrides: settings.Overrides{"min_free_disk": "0"},
			Roles: map[cluster.Role]Role{cluster.Meta: metaRole, cluster.ZooKeeper: nodesRole, cluster.Solr: nodesRole},
			Providers: map[string]Provider{cluster.Local: func(c *cluster.Cluster) service.Runner {
				return memoryRunner{m, c.Name + "/"}
			}},
		}
		test(t, m)
	})
}

func nodesRole(c *cluster.Cluster, _ settings.Settings) []Blueprint {
	var members []Blueprint
	for i := range c.Nodes {
		ports := map[string]int{"http": map[cluster.Role]int{cluster.Solr: 8000, cluster.ZooKeeper: 2000}[c.Role]}
		if c.Meta != "" {
			ports["metrics"] = 9000
		}
		members = append(members, Blueprint{Name: fmt.Sprint("n", i+1), Service: "node", Ports: ports, Describe: describeNode})
	}
	return members
}

func describeNode(env Environment, site service.Site) (service.Service, error) {
	svc := service.Service{Site: site}
	if env.Cluster.Role == cluster.Solr {
		svc.Command = []string{env.Settings.SolrJavaOptions}
		if env.Settings.SolrJavaOptions == stuck {
			svc.Ready, svc.StartTimeout = service.Check{URL: "nowhere"}, time.Minute
		}
	}
	return svc, nil
}

func metaRole(_ *cluster.Cluster, s settings.Settings) []Blueprint {
	members := []Blueprint{{Name: "store", Service: "store", Secrets: []string{"token"}, Describe: describeStore}}
	for i := range s.Indexers {
		members = append(members, Blueprint{Name: fmt.Sprint("indexer", i+1), Service: "indexer", Describe: describeIndexer})
	}
	return members
}

func describeStore(env Environment, site service.Site) (service.Service, error) {
	clusters := service.File{Name: "clusters", Content: fmt.Append(nil, len(env.All)), Watched: true}
	return service.Service{Site: site, Files: []service.File{clusters}}, nil
}

func describeIndexer(_ Environment, site service.Site) (service.Service, error) {
	return service.Service{Site: site, After: []string{"store"}}, nil
}

// act notes an action. Its caller holds the lock.
func (m *machine) act(action string) {
	now := time.Now()
	if now.After(m.lastAt) {
		m.endWave()
		m.lastAt = now
	}
	m.wave = append(m.wave, action)
}

func (m *machine) endWave() {
	slices.Sort(m.wave)
	if m.wave != nil {
		m.actions = append(m.actions, strings.Join(m.wave, " "))
	}
	m.wave = nil
}

// expect checks an operation's result and the starts (+) and stops (-) since the last call. "|" separates moments.
func (m *machine) expect(err error, wantErr, wantActions string) {
	m.t.Helper()
	if (err == nil) != (wantErr == "") || err != nil && !strings.Contains(err.Error(), wantErr) {
		m.t.Errorf("got error %v, want %q", err, wantErr)
	}
	m.endWave()
	got := strings.Join(m.actions, " | ")
	if got != wantActions {
		m.t.Errorf("got  %s\nwant %s", got, wantActions)
	}
	m.actions = nil
}

type memoryRunner struct {
	*machine
	prefix string
}

func (memoryRunner) Place(*cluster.Member) error                      { return nil }
func (memoryRunner) Site(member cluster.Member) service.Site          { return service.Site{Member: member} }
func (memoryRunner) Install(context.Context, []service.Service) error { return nil }
func (memoryRunner) LogTail(context.Context, service.Service) string  { return "| Unrecognized option" }
func (memoryRunner) Output(cluster.Member) string                     { return "its output" }
func (memoryRunner) Shutdown(context.Context) error                   { return nil }
func (memoryRunner) Remove(context.Context) error                     { return nil }

func (r memoryRunner) PortHolder(_ context.Context, _ cluster.Member, port int) (string, error) {
	return r.busyPorts[port], nil
}

func (r memoryRunner) Write(ctx context.Context, svc service.Service) error {
	return r.WriteFiles(ctx, svc.Site, svc.Files)
}

func (r memoryRunner) WriteFiles(_ context.Context, _ service.Site, files []service.File) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, file := range files {
		r.watched[file.Name] = string(file.Content)
	}
	return nil
}

func (r memoryRunner) Start(_ context.Context, svc service.Service) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lastPID++
	process := service.Process{Started: true, PID: r.lastPID, Fingerprint: svc.Fingerprint()}
	if slices.Contains(svc.Command, deadly) {
		process.PID = 0
	}
	r.processes[r.prefix+svc.Site.Name] = process
	r.act("+" + r.prefix + svc.Site.Name)
	return nil
}

func (r memoryRunner) Stop(_ context.Context, member cluster.Member) error {
	time.Sleep(time.Second)
	r.mu.Lock()
	defer r.mu.Unlock()
	_, started := r.processes[r.prefix+member.Name]
	if started {
		delete(r.processes, r.prefix+member.Name)
		r.act("-" + r.prefix + member.Name)
	}
	return nil
}

func (r memoryRunner) Process(_ context.Context, member cluster.Member) (service.Process, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.processes[r.prefix+member.Name], nil
}
