package drill

import (
	"context"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"helioscope/insight/diagnose"
	"helioscope/platform/cluster"
)

func TestEveryCauseHasADrillOrAReasonForNone(t *testing.T) {
	for _, cause := range diagnose.Causes() {
		if _, err := Choose(cause, 1, 0); err != nil && !strings.Contains(err.Error(), "has no drill") {
			t.Error(err)
		}
	}
}

func TestASeedDecidesThePlanAndSeedsVaryIt(t *testing.T) {
	for _, name := range Names() {
		var plans []string
		for seed := range uint64(20) {
			plan, _ := Choose(name, seed, 0)
			again, _ := Choose(name, seed, 0)
			if again.Details != plan.Details || name == Random && plan.Cause == Quiet {
				t.Errorf("%s with the seed %d is %+v, and then %+v", name, seed, plan, again)
			}
			plans = append(plans, plan.Details+plan.fault.duration.String())
		}
		if len(slices.Compact(plans)) < 2 {
			t.Errorf("%s never varies", name)
		}
	}
}

func TestOnlyALocalClusterOfOursIsDrilled(t *testing.T) {
	for _, c := range []cluster.Cluster{
		{Provider: cluster.OverSSH}, {Provider: cluster.OnEC2}, {Provider: cluster.InContainers}, {Provider: cluster.ByBundle},
		{Provider: cluster.Local, Adopted: true},
	} {
		c.Nodes = 2
		if _, err := Run(t.Context(), nil, &c, Plan{}); err == nil || !strings.Contains(err.Error(), "harms no other") {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestAFrozenProcessRunsAgainAfterwards(t *testing.T) {
	sleeper := exec.CommandContext(t.Context(), "sleep", "600")
	if err := sleeper.Start(); err != nil {
		t.Fatal(err)
	}
	awaitState := func(want string) {
		for range 3000 {
			process, _ := procfs.NewProc(sleeper.Process.Pid)
			stat, _ := process.Stat()
			if stat.State == want {
				return
			}
			time.Sleep(10 * time.Millisecond)
		}
		t.Fatalf("its state is never %s", want)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error)
	go func() { ended <- freeze(ctx, sleeper.Process.Pid) }()
	awaitState("T")
	cancel()
	if err := <-ended; err != nil {
		t.Error(err)
	}
	awaitState("S")
}
