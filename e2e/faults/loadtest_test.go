//go:build e2e

package faults

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"

	"helioscope/e2e/stack"
	"helioscope/lab/loadtest"
)

const shortSteps = " --warm-up 500ms --duration 2s"

func benchRun(t *testing.T, args string) (run loadtest.Run) {
	t.Helper()
	check(t, demo.JSON(&run, strings.Fields("bench "+args)...))
	check(t, noScratch(t))
	return run
}

func noScratch(t *testing.T) error {
	return stack.Lacks(demo.Helio(t, "collection", "list", "demo").Stdout, "helio_bench")
}

// interruptBench signals a load test once it has said something, and returns the rest of what it says.
func interruptBench(t *testing.T, args, cue string, signal os.Signal, meanwhile func()) (said string) {
	t.Helper()
	command := demo.Command(t.Context(), strings.Fields("bench "+args)...)
	progress, err := command.StderrPipe()
	check(t, err, command.Start())
	for lines, sent := bufio.NewScanner(progress), false; lines.Scan(); {
		said += lines.Text() + "\n"
		if !sent && strings.Contains(said, cue) {
			meanwhile()
			sent = true
			check(t, command.Process.Signal(signal))
		}
	}
	if command.Wait() == nil {
		t.Fatalf("it was not interrupted:\n%s", said)
	}
	return said
}

func TestBenchIndexCountsEveryCellAndIsMarked(t *testing.T) {
	began := stack.Now()
	run := benchRun(t, "index --docs 1200 --batch 7,300 --shards 2 --replicas 1,2 --threads 2 --warm-up 0s")
	check(t, stack.Equal("cells", len(run.Cells), 4))
	for _, cell := range run.Cells {
		if cell.Found != 1200 || !cell.CountOK || cell.Forwarded > 0 || cell.Usage.SolrCPU == 0 || cell.Ceiling == 0 {
			t.Errorf("%+v", cell)
		}
	}
	await(t, func() error {
		return demo.HasNumber(t, fmt.Sprintf(`max_over_time(helio_bench_running{cluster="demo", run=%q}[10m])`, run.ID))
	})
	demo.AwaitCount(t, `kind:action action:"bench index" outcome:succeeded`, 1, "--since", began)

	own := filepath.Join(t.TempDir(), "own.ndjson")
	check(t, os.WriteFile(own, []byte("\ufeff"+`{"id":"a!1","name_s":"café"}`+"\r\n\r\n"+`{"id":"b!2","name_s":"検索"}`), 0o600))
	other := benchRun(t, "index --file "+own+" --batch 300 --shards 2 --threads 2 --warm-up 0s")
	check(t, stack.Equal("found", other.Cells[0].Found, 2), stack.Equal("forwarded", other.Cells[0].Forwarded, 0))
	check(t, stack.Contains(demo.Helio(t, "bench", "compare", run.ID, other.ID).Stdout, "300", "×"))
}

func TestBenchQueryReplaysOnlyReads(t *testing.T) {
	demo.AwaitEvent(t, "cluster:demo collection:products kind:query is_shard:false status:0")
	began := stack.Now()
	for _, source := range []string{"--from-meta --rates 20", demo.Logs("solr-1") + " --concurrency 2"} {
		run := benchRun(t, "query --collection products "+source+shortSteps)
		step := run.Sweeps[0].Steps[0]
		if step.Queries == 0 || step.Errors == step.Queries || step.P50MS <= 0 {
			t.Errorf("%s: %+v", source, step)
		}
	}
	demo.AwaitEvent(t, `kind:query collection:products "helio.bench=true"`)
	check(t, demo.HasCount(`kind:update "helio.bench=true"`, 0, "--since", began))
	demo.Refuses(t, "bench query --collection absent", `no collection or alias "absent"`)
	demo.Refuses(t, "bench query --collection products --url "+demo.Solr.Member("solr-1").URL(), "did not create", "nothing was sent")
}

func solrCores(t *testing.T) int {
	var cores unix.CPUSet
	check(t, unix.SchedGetaffinity(demo.PID("demo", "solr-1"), &cores))
	return cores.Count()
}

func TestTooManyCoresAreRefusedBeforeAnyLoad(t *testing.T) {
	result, _ := demo.Run("bench", "query", "--rates", "10", "--cores", "1,1024")
	check(t, stack.Equal("exit code", result.Code, 1), stack.Contains(result.Stderr, "lower --cores"))
	check(t, stack.Lacks(result.Stderr, "Loading"))
}

func TestAnInterruptedBenchKeepsItsResultsAndPutsTheClusterBack(t *testing.T) {
	machine, err := procfs.NewDefaultFS()
	check(t, err)
	memory, err := machine.Meminfo()
	check(t, err)
	cores, out := solrCores(t), t.TempDir()
	limits := fmt.Sprintf(" --cores 1 --page-cache %d", *memory.MemAvailableBytes-500e6)
	sweep := "query --docs 1000 --rates 10,11,12,13 --updates 20 --commit-every 1s --out " + out + limits + shortSteps
	said := interruptBench(t, sweep, "11 a second ...", os.Interrupt, func() {
		check(t, stack.Equal("cores meanwhile", solrCores(t), 1))
	})
	check(t, stack.Contains(said, "The results so far are kept"), stack.Equal("cores", solrCores(t), cores), noScratch(t))
	run, err := loadtest.Find(demo.Home.Home, out)
	check(t, err)
	first := run.Sweeps[0].Steps[0]
	if run.Stopped != "interrupted" || first.Rate != 10 || first.Errors > 0 || first.UpdatesPerSecond == 0 {
		t.Errorf("%+v", run)
	}

	interruptBench(t, "query --docs 1000 --rates 10,11 --cores 1"+shortSteps, "10 a second ...", syscall.SIGKILL, func() {})
	await(t, func() error { return stack.Equal("cores after a kill", solrCores(t), cores) })
	benchRun(t, "index --docs 10 --batch 10 --warm-up 0s")
}
