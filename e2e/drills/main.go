// Command drills runs each drill on a demo stack, and prints how often the diagnosis names its cause first.
// docs/diagnosing.md has the method and the figures.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"helioscope/e2e/stack"
	"helioscope/insight/diagnose"
	"helioscope/lab/drill"
	"helioscope/platform/timerange"
)

const target = 0.9

// These runs provoke no fault and are not drills. The diagnosis must find nothing in them.
const (
	startUp        = "start-up"
	rollingRestart = "rolling-restart"
)

// trial is one run. A quiet one has no cause.
type trial struct {
	name, cause, details string
	span                 timerange.Range
	found                []string
}

func (t trial) passed() bool {
	return t.cause == "" && len(t.found) == 0 || len(t.found) > 0 && t.found[0] == t.cause
}

func main() {
	if err := runAndScore(); err != nil {
		log.Fatal(err)
	}
}

func runAndScore() error {
	names := append([]string{startUp}, drill.Names()...)
	names[len(names)-1] = rollingRestart
	only := flag.String("only", strings.Join(names, ","), "the runs, separated by commas")
	rounds := flag.Int("rounds", 1, "how often to run each, with other parameters")
	seed := flag.Uint64("seed", rand.Uint64N(1_000_000), "the seed of the first run")
	folder := flag.String("record", "", "save each run's evidence in this folder")
	kept := flag.String("home", "", "use this HELIO_HOME and leave its demo running, in place of a temporary one")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	home, err := stack.NewHome()
	if err != nil {
		return err
	}
	temporary := *home
	home.Dir = cmp.Or(*kept, home.Dir)
	trials, err := runAll(ctx, home, strings.Split(*only, ","), *rounds, *seed, *folder)
	return errors.Join(err, score(trials, *seed), temporary.Remove())
}

func runAll(ctx context.Context, home *stack.Home, names []string, rounds int, seed uint64, folder string) (trials []trial, err error) {
	created := time.Now()
	if _, err := home.Run("demo", "--detach"); err != nil {
		return nil, err
	}
	for round := range rounds {
		for _, name := range names {
			if name == startUp && round > 0 {
				continue
			}
			t, err := run(home, name, seed+uint64(len(trials)), created)
			if err != nil {
				return trials, err
			}
			if err := errors.Join(judge(home, &t), ctx.Err()); err != nil {
				return trials, err
			}
			if folder != "" {
				if err := record(ctx, home, t, folder); err != nil {
					return trials, err
				}
			}
			log.Printf("%s (%s to %s): %v", name, t.span.Since.Format(time.TimeOnly), t.span.Until.Format(time.TimeOnly), t.found)
			trials = append(trials, t)
		}
	}
	return trials, nil
}

func run(home *stack.Home, name string, seed uint64, created time.Time) (trial, error) {
	// The run includes this time after a start, in which the nodes warm up.
	const settling = 30 * time.Second
	began := time.Now()
	switch name {
	case startUp:
		time.Sleep(settling)
		return trial{name: name, details: "helio demo", span: timerange.Range{Since: created, Until: time.Now()}}, nil
	case rollingRestart:
		_, err := home.Run("restart", "demo")
		time.Sleep(settling)
		return trial{name: name, details: "helio restart demo", span: timerange.Range{Since: began, Until: time.Now()}}, err
	}
	var outcome drill.Outcome
	err := home.JSON(&outcome, "drill", name, "--seed", fmt.Sprint(seed))
	span := timerange.Range{Since: outcome.Since, Until: outcome.Until}
	return trial{name: name, cause: strings.TrimPrefix(name, drill.Quiet), details: outcome.Details, span: span}, err
}

// judge runs the diagnosis, which is given nothing but the time range, and notes its findings.
func judge(home *stack.Home, t *trial) error {
	var report diagnose.Report
	err := home.JSON(&report, "diagnose", "--since", t.span.Since.Format(time.RFC3339), "--until", t.span.Until.Format(time.RFC3339))
	for _, finding := range report.Findings {
		t.found = append(t.found, finding.Cause)
	}
	return err
}

func score(trials []trial, seed uint64) error {
	var faults, first, alone, quiet, silent int
	fmt.Printf("\nSeed %d\n\n| Run | Parameters | Findings | |\n|---|---|---|---|\n", seed)
	for _, t := range trials {
		verdict := "**wrong**"
		if t.passed() {
			verdict = "right"
		}
		fmt.Printf("| %s | %s | %s | %s |\n", t.name, t.details, strings.Join(t.found, ", "), verdict)
		switch {
		case t.cause == "":
			quiet++
			if t.passed() {
				silent++
			}
		case t.passed():
			faults, first = faults+1, first+1
			if len(t.found) == 1 {
				alone++
			}
		default:
			faults++
		}
	}
	fmt.Printf("\nThe true cause came first in %d of %d drills, and alone in %d. %d of %d quiet runs had no finding.\n",
		first, faults, alone, silent, quiet)
	if float64(first) < target*float64(faults) || silent < quiet {
		return fmt.Errorf("the target is %.0f%%, and no finding on a quiet run", 100*target)
	}
	return nil
}
