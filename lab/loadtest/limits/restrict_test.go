package limits

import (
	"bufio"
	"io"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestCoresComeBackWhenTheInputEnds(t *testing.T) {
	sleeper := exec.CommandContext(t.Context(), "sleep", "600")
	if err := sleeper.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = sleeper.Wait() })
	pids := []int{sleeper.Process.Pid}
	cores := func() int {
		var set unix.CPUSet
		_ = unix.SchedGetaffinity(pids[0], &set)
		return set.Count()
	}
	all := cores()
	if all < 2 {
		t.Skip("with one core there is none to take away")
	}
	input, release := io.Pipe()
	replies, output := io.Pipe()
	ended := make(chan error)
	go func() { ended <- Limits{Cores: 1}.Restrict(t.Context(), pids, input, output) }()
	_, _ = bufio.NewReader(replies).ReadString('\n')
	if cores() != 1 {
		t.Errorf("it has %d cores", cores())
	}
	_ = release.Close()
	if err := <-ended; err != nil || cores() != all {
		t.Errorf("it has %d cores again: %v", cores(), err)
	}
	for want, tooMuch := range map[string]Limits{"lower --cores": {Cores: all + 1}, "lower --page-cache": {Cores: 1, PageCache: 1 << 60}} {
		err := tooMuch.Restrict(t.Context(), pids, strings.NewReader(""), io.Discard)
		if err == nil || !strings.Contains(err.Error(), want) || cores() != all {
			t.Errorf("%+v leaves %d cores: %v", tooMuch, cores(), err)
		}
	}
}
