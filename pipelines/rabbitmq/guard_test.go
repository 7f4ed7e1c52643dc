package rabbitmq

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// logFolder is a broker's folder with empty write-ahead logs, in which the guard's hooks run.
type logFolder struct {
	t   *testing.T
	dir string
}

const logsPath = "data/helio@localhost/quorum/helio@localhost"

func (f logFolder) path(number int) string {
	return filepath.Join(f.dir, logsPath, fmt.Sprintf("%016d.wal", number))
}

func (f logFolder) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f logFolder) open(number int) {
	f.must(os.MkdirAll(filepath.Dir(f.path(number)), 0o700))
	f.must(os.WriteFile(f.path(number), nil, 0o600))
}

// roll does what the broker does with a log, whether or not it could copy it.
func (f logFolder) roll(number int) {
	f.open(number + 1)
	f.must(os.Remove(f.path(number)))
}

func (f logFolder) run(hook string) {
	f.t.Helper()
	shell := exec.CommandContext(f.t.Context(), "/bin/sh", "-c", string(guardHooks)+"\n"+hook)
	shell.Dir = f.dir
	output, err := shell.CombinedOutput()
	if err != nil || len(output) > 0 {
		f.t.Fatalf("%s: %v: %s", hook, err, output)
	}
}

func (f logFolder) wantAfterStart(want string) {
	f.t.Helper()
	f.run("before_start")
	var numbers []int
	for number := range 12 {
		if _, err := os.Stat(f.path(number)); err == nil {
			numbers = append(numbers, number)
		}
	}
	got := fmt.Sprint(numbers)
	if got != want {
		f.t.Errorf("the broker would replay %s, want %s", got, want)
	}
}

func TestLogsDeletedOnAFullDiskComeBack(t *testing.T) {
	f := logFolder{t, t.TempDir()}
	f.open(7)
	f.run("each_second room")
	f.roll(7)
	f.run("each_second room")
	f.roll(8)
	f.run("each_second full")
	f.roll(9)
	f.wantAfterStart("[8 9 10]")

	f.must(os.Remove(f.path(8)))
	f.must(os.Remove(f.path(9)))
	f.must(os.Remove(f.path(10)))
	f.wantAfterStart("[8 9 10]")
}

func TestAnOldLogIsNotReplayedOverLaterOnesThatAreGone(t *testing.T) {
	f := logFolder{t, t.TempDir()}
	f.open(1)
	f.run("each_second room")
	f.roll(1)
	f.roll(2)
	f.wantAfterStart("[3]")
}

func TestARepairRequestIsObeyedOnce(t *testing.T) {
	f := logFolder{t, t.TempDir()}
	f.open(1)
	request := RepairRequest("first")
	f.must(os.WriteFile(filepath.Join(f.dir, request.Name), request.Content, 0o600))
	f.wantAfterStart("[]")
	kept, err := filepath.Glob(filepath.Join(f.dir, SetAsideDir, "first/*/quorum/*/*"))
	if err != nil || len(kept) != 1 || !HoldsMessages(kept[0]) {
		t.Errorf("set aside: %v, %v", kept, err)
	}
	f.open(1)
	f.wantAfterStart("[1]")
}
