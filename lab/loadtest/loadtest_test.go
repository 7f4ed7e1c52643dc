package loadtest

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"helioscope/lab/loadtest/drive"
	"helioscope/lab/loadtest/usage"
	"helioscope/platform/cluster"
)

var usual = Target{"p99", 150}

// sweepOf runs a plan on the formulas of an M/M/1 queue.
func sweepOf(plan QueryPlan, capacity, guess float64) (sweep Sweep) {
	for step, more := plan.next(nil, guess); more; step, more = plan.next(sweep.Steps, guess) {
		mean := 1000 / max(capacity-step.Rate, 0.1)
		step.Timing = drive.Timing{
			Queries: 1000, PerSecond: min(step.Rate, capacity), Unstable: step.Rate >= capacity,
			MeanMS: mean, P50MS: 0.7 * mean, P99MS: 4.6 * mean,
		}
		step.Usage = usage.Usage{Measured: true, CPU: min(step.Rate/capacity, 1), SolrCPU: min(step.Rate/capacity, 1), CPUHost: "<b>"}
		step.judge(usual, 1e9)
		sweep.add(step)
	}
	return sweep
}

func TestASearchFindsTheHighestRateAndTheKnee(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		capacity := rapid.Float64Range(150, 50_000).Draw(t, "capacity")
		sweep := sweepOf(QueryPlan{}, capacity, capacity*rapid.Float64Range(0.3, 1.2).Draw(t, "guess"))
		// In such a queue, throughput over latency peaks at half the capacity.
		highest := capacity - 4600/usual.MS
		if sweep.Highest > highest || sweep.Highest < 0.87*highest || sweep.Knee < 0.38*capacity || sweep.Knee > 0.62*capacity {
			t.Errorf("the highest rate is %g, and the knee %g", sweep.Highest, sweep.Knee)
		}
		if len(sweep.Steps) > 11 || sweep.Bottleneck.Name != "cpu" {
			t.Errorf("%d steps, and %+v", len(sweep.Steps), sweep.Bottleneck)
		}
	})
}

func TestASweepSaysWhereItEnded(t *testing.T) {
	light := sweepOf(QueryPlan{Rates: []float64{10, 20}}, 100, 0)
	heavy := sweepOf(QueryPlan{Rates: []float64{10, 50, 90}}, 100, 0)
	for want, sweep := range map[string]Sweep{
		"Every step has p99 under 150 ms, up to 20 queries a second, so the limit is higher. Nothing": light,
		"is 50 queries a second. The knee is at 50 a second. At 90 a second it is slow. The CPU":      heavy,
		"The lightest step, 1 a second, is already slow":                                              sweepOf(QueryPlan{}, 20, 10),
	} {
		got := sweep.finding(usual)
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	steps := sweepOf(QueryPlan{Rates: []float64{50, 110, 120, 130}}, 100, 0).Steps
	if len(steps) != 3 {
		t.Errorf("it goes on after two unstable steps: %+v", steps)
	}
	var cut Sweep
	cut.add(Step{Rate: 5, WithinTarget: true, Partial: true})
	if cut.Highest != 0 {
		t.Error("a step that was cut short counts")
	}
}

func TestTargets(t *testing.T) {
	for text, want := range map[string]Target{
		"p99<150ms": usual, "150ms": usual, "P95 = 1.5s": {"p95", 1500}, "mean<=2ms": {"mean", 2}, "150": {}, "p90<1s": {}, "0ms": {},
	} {
		var got Target
		if err := got.Set(text); got != want || (err != nil) != (want == Target{}) {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}

func indexRun(factor float64) *Run {
	run := NewRun("index", "<script>")
	for _, shape := range (IndexPlan{Shards: []int{1}, Replicas: []int{1, 2}, Threads: []int{1}, Batches: []int{1, 10}}).Shapes() {
		run.addCell(Cell{Shape: shape, PerSecond: factor * float64(shape.Batch) / float64(shape.Replicas), Seconds: 20, CountOK: true})
	}
	return run
}

func queryRun(capacity float64) *Run {
	run := NewRun("query", "shop")
	run.Target, run.Sweeps = &usual, []Sweep{sweepOf(QueryPlan{Rates: []float64{50, 100, 300}}, capacity, 0)}
	return run
}

func TestAMatrixSaysWhatEachDimensionGains(t *testing.T) {
	run := indexRun(100)
	got := run.findings()[1:]
	want := []string{"Changing only the batch size from 1 to 10 gives 10.00×.", "Changing only the replicas from 1 to 2 gives 0.50×."}
	if !slices.Equal(got, want) || run.Failed() {
		t.Errorf("got %q", got)
	}
	run.addCell(Cell{Shape: Shape{1, 1, 1, 5}, Expected: 10, Found: 9, Seconds: 20})
	if !run.Failed() || !strings.Contains(run.Warnings[0], "took 10 documents, and has 9") {
		t.Errorf("a lost document gives %q", run.Warnings)
	}
}

func TestSavedRunsAreFoundAndCompared(t *testing.T) {
	home := cluster.Home{Dir: t.TempDir()}
	for name, run := range map[string]*Run{"a": indexRun(100), "b": indexRun(150), "c": queryRun(120), "d": queryRun(240)} {
		if err := run.Save(filepath.Join(Dir(home), name)); err != nil {
			t.Fatal(err)
		}
		content, _ := os.ReadFile(filepath.Join(Dir(home), name, ReportFile))
		page := string(content)
		if !strings.Contains(page, "<svg") || strings.Contains(page, "<script") || strings.Contains(page, "<b>") {
			t.Errorf("the report of %s has no chart, or markup from outside", name)
		}
	}
	for pair, want := range map[[2]string]float64{{"a", "b"}: 1.5, {"c", "d"}: 2, {"a", "c"}: 0} {
		before, _ := Find(home, pair[0])
		after, _ := Find(home, filepath.Join(Dir(home), pair[1], RunFile))
		compared, err := Compare(before, after)
		if (err != nil) != (want == 0) || err == nil && compared.Changes[0].Ratio != want {
			t.Errorf("%s: got %+v, %v", pair, compared, err)
		}
	}
	var stable strings.Builder
	leftOut, _ := queryRun(120).WriteStableCSV(&stable)
	if leftOut != 1 || strings.Count(stable.String(), "\n") != 3 {
		t.Errorf("%d left out of %s", leftOut, &stable)
	}
}

// The runs in testdata have made-up figures, and were saved by the first release's code.
func TestARunOfFormat1IsReadAndWrittenUnchanged(t *testing.T) {
	for _, dir := range []string{"testdata/index", "testdata/query"} {
		run, err := Find(cluster.Home{}, dir)
		if err != nil {
			t.Fatal(err)
		}
		run.Findings = run.findings()
		record, _ := json.MarshalIndent(run, "", "  ")
		var results strings.Builder
		if err := writeCSV(&results, run.rows()); err != nil {
			t.Fatal(err)
		}
		for name, got := range map[string]string{RunFile: string(record) + "\n", ResultsFile: results.String()} {
			want, _ := os.ReadFile(filepath.Join(dir, name))
			if got != string(want) {
				t.Errorf("%s of %s is now:\n%s", name, dir, got)
			}
		}
	}
}

func FuzzRun(f *testing.F) {
	for _, run := range []*Run{indexRun(1), queryRun(120)} {
		content, _ := json.Marshal(run)
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		run := new(Run)
		if json.Unmarshal(content, run) != nil || !run.valid() {
			return
		}
		compared, err := Compare(run, run)
		if run.Headline() == "" || run.WriteHTML(io.Discard) != nil || err == nil && compared.WriteHTML(io.Discard) != nil {
			t.Error("it cannot be shown")
		}
	})
}
