package follow

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"helioscope/pipelines/ledger"
)

// rotator writes a GC log that keeps two rotated files.
type rotator struct {
	*rig
	written int
}

func (r *rotator) log() {
	r.written++
	r.write(fmt.Sprintf("[2026-01-31T09:00:00.000+0000][1.0s] GC(%d) Pause Remark 1.0ms\n", r.written))
}

func (r *rotator) rotate(byCopy bool) {
	live := r.dir + "/a.log"
	r.write("")
	if err := os.Rename(live+".1", live+".2"); !errors.Is(err, os.ErrNotExist) {
		r.must(err)
	}
	if byCopy {
		content, err := os.ReadFile(live)
		r.must(errors.Join(err, os.WriteFile(live+".1", content, 0o600), os.Truncate(live, 0)))
	} else {
		r.must(os.Rename(live, live+".1"))
	}
	r.log()
}

// account returns how many pauses are stored, and how many numbers of the streams have no event.
func (r *rotator) account() (pauses, missing int, notices string) {
	r.settle()
	last := map[string]int{}
	for _, e := range r.stored {
		last[e.Stream] = max(last[e.Stream], int(e.Seq))
		if e.Logger == ledger.LossLogger {
			notices += e.Message
		} else {
			pauses++
		}
	}
	for _, seq := range last {
		missing += seq
	}
	return pauses, missing - len(r.stored), notices
}

func TestRotationLeavesAGapJustWhenItTakesWhatWasNotRead(t *testing.T) {
	absences := map[string]struct{ during, after func(*rotator) }{
		"stopped": {func(*rotator) {}, func(r *rotator) { r.restart() }},
		"frozen":  {func(*rotator) {}, func(r *rotator) { r.later = time.Minute }},
		"waiting": {func(r *rotator) { r.follower.files.detector.watch(time.Now()) }, func(*rotator) {}},
	}
	for name, absence := range absences {
		for _, byCopy := range []bool{false, true} {
			for _, rotations := range []int{0, 1, 2, 4, 6} {
				r := &rotator{rig: newRig(t, t.TempDir(), false)}
				r.log()
				r.step()
				r.log()
				for range rotations {
					absence.during(r)
					r.rotate(byCopy)
				}
				absence.after(r)
				r.step()
				pauses, missing, notices := r.account()
				lost := rotations > 2
				if lost != (pauses < r.written) || lost != (missing > 0) || lost != strings.Contains(notices, "a.log") {
					t.Errorf("%s for %d rotations, by copy %v: %d of %d pauses, %d missing, %q",
						name, rotations, byCopy, pauses, r.written, missing, notices)
				}
			}
		}
	}
}

func TestNoPauseIsLostWithoutAGap(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		r := &rotator{rig: newRig(rt, t.TempDir(), false)}
		r.log()
		r.step()
		for range rapid.IntRange(1, 6).Draw(rt, "outages") {
			stopped := rapid.Bool().Draw(rt, "stopped")
			for range rapid.IntRange(0, 5).Draw(rt, "rotations") {
				r.log()
				if !stopped {
					r.follower.files.detector.watch(time.Now())
				}
				r.rotate(false)
			}
			if stopped {
				r.restart()
			}
			r.step()
		}
		pauses, missing, _ := r.account()
		if pauses > r.written || (pauses < r.written) != (missing > 0) {
			rt.Fatalf("%d of %d pauses are stored, and %d numbers are missing", pauses, r.written, missing)
		}
	})
}

func TestALogThatIsTidiedAwayLeavesNoGap(t *testing.T) {
	r := &rotator{rig: newRig(t, t.TempDir(), false)}
	r.log()
	r.step()
	r.must(os.Remove(r.dir + "/a.log"))
	r.restart()
	_, missing, notices := r.account()
	if missing != 0 {
		t.Errorf("%d missing: %s", missing, notices)
	}
}

func TestAStateWithOnlyPlacesStillShowsAGap(t *testing.T) {
	for rotations, want := range map[int]int{2: 0, 3: 1} {
		r := &rotator{rig: newRig(t, t.TempDir(), false)}
		r.log()
		r.step()
		r.follower.state.Seen = nil
		r.must(r.follower.state.save(r.follower.config.StateDir))
		for range rotations {
			r.rotate(false)
		}
		r.restart()
		_, missing, _ := r.account()
		if missing != want {
			t.Errorf("after %d rotations %d are missing, want %d", rotations, missing, want)
		}
	}
}

func TestFilesAreWatchedWhileTheBrokerIsAway(t *testing.T) {
	r := &rotator{rig: newRig(t, t.TempDir(), false)}
	r.log()
	r.step()
	r.follower.send = func(context.Context, []byte) error {
		r.rotate(false)
		time.Sleep(2 * pollInterval)
		return nil
	}
	synctest.Test(t, func(t *testing.T) {
		if err := r.follower.sendWatching(t.Context(), nil); err != nil {
			t.Error(err)
		}
	})
	seen := r.follower.files.detector.seen
	if len(seen) != 2 {
		t.Errorf("it has seen %+v", seen)
	}
}
