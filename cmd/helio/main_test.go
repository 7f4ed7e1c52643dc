package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"helio": main, "buggy-helio": buggyMain})
}

// buggyMain is helio with two more commands, "panic" and "serve panic".
func buggyMain() {
	root := newRootCommand()
	serve, _, _ := root.Find([]string{"serve"})
	for _, parent := range []*cobra.Command{root, serve} {
		command := &cobra.Command{Use: "panic"}
		command.Flags().String("token", "", "")
		inGoroutine := command.Flags().Bool("in-goroutine", false, "")
		command.Run = func(command *cobra.Command, _ []string) {
			if *inGoroutine {
				go failToParse()
				<-command.Context().Done()
			}
			failToParse()
		}
		parent.AddCommand(command)
	}
	os.Exit(run(root))
}

func failToParse() { panic("cannot parse amqp://me:hunter2@meta") }

// TestScripts covers what needs no running service.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts",
		Setup: func(env *testscript.Env) error {
			env.Setenv("HELIO_HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("HELIO_CACHE", filepath.Join(env.WorkDir, "cache"))
			// If a guard fails, nothing may be installed or started.
			env.Setenv("HELIO_MIN_FREE_DISK", "1EB")
			// Made here, as a script with these characters in it would act on the terminal of whoever reads it.
			escapes := "2026-01-31 09:03:08.069 INFO  (main) [] a.B \x1b]0;title\a \u009b2J \u202e"
			return os.WriteFile(filepath.Join(env.WorkDir, "escapes.log"), []byte(escapes), 0o600)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits is "exits CODE ARG...". It runs helio, which must give that code with no stack trace and no raw escape.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec("helio", args[1:]...)
	exit, ok := errors.AsType[*exec.ExitError](err)
	if ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
	for _, never := range []string{"goroutine ", "a bug in helio", "\x1b", "\a", "\u009b", "\u202e"} {
		if strings.Contains(ts.ReadFile("stdout")+ts.ReadFile("stderr"), never) {
			ts.Fatalf("the output has %q", never)
		}
	}
}

// After `stty tostop`, a terminal sends SIGTTOU to a background process that writes to it, which the crash script is.
func TestTheTerminalCannotStopTheCrashScript(t *testing.T) {
	t.Setenv("HELIO_HOME", t.TempDir())
	var crashes crashLog
	crashes.open()
	defer crashes.close()
	// This is more than a pipe holds, so the script is running when the write returns.
	if _, err := crashes.pipe.WriteString(strings.Repeat("stack\n", 200_000)); err != nil {
		t.Fatal(err)
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", crashes.script.Process.Pid))
	if err != nil {
		t.Fatal(err)
	}
	_, mask, _ := strings.Cut(string(status), "SigIgn:")
	var ignored uint64
	if _, err := fmt.Sscanf(mask, "%x", &ignored); err != nil || ignored>>(syscall.SIGTTOU-1)&1 == 0 {
		t.Errorf("it ignores the signals %b (%v), so helio could wait for it for ever", ignored, err)
	}
}
