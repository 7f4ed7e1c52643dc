package main

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"syscall"

	"helioscope/platform/render"

	"helioscope/cmd/helio/cli"
	"helioscope/pipelines/enrich"
	"helioscope/platform/cluster"
)

//go:embed crash.sh
var crashScript string

// crashLog saves the stack of a crash in a file, and names that file on standard error.
//
// After a panic in another goroutine, or a fatal error, none of our code runs. The runtime only writes the stack to a
// descriptor that was opened beforehand. A file opened so would be left behind empty whenever helio is killed, and nothing
// could name it. So the descriptor is a pipe to a small shell script, which makes the file only if a stack arrives.
//
// The command line is never saved, as it may hold secrets.
type crashLog struct {
	script *exec.Cmd
	// pipe is nil until the script runs.
	pipe *os.File
}

// open starts the script. If that fails, stacks go to standard error.
func (c *crashLog) open() {
	reading, writing, err := os.Pipe()
	if err != nil {
		return
	}
	defer reading.Close()
	home, _ := cluster.FindHome() // Without a home, the script takes the temporary folder.
	c.script = exec.CommandContext(context.Background(), "/bin/sh", "-c", crashScript, "sh", versionLine(), home.Dir, os.TempDir())
	c.script.Stdin, c.script.Stderr = reading, os.Stderr
	// Its own process group keeps Ctrl-C from ending it before helio.
	c.script.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if c.script.Start() != nil {
		writing.Close()
		return
	}
	c.pipe = writing
	_ = debug.SetCrashOutput(writing, debug.CrashOptions{}) // The runtime prints to standard error in any case.
}

// report is for a panic that was recovered. It must be called from the deferred function, while the stack is still there.
func (c *crashLog) report(value any) {
	message := render.Printable(enrich.Mask(fmt.Sprint(value)))
	cli.Note("helio: this is a bug in helio, please report it with the command that you ran: %s", message)
	out := os.Stderr
	if c.pipe != nil {
		out = c.pipe
	}
	fmt.Fprintf(out, "panic: %s\n\n%s", message, debug.Stack())
}

// close waits for the script, so that its message comes before the shell's next prompt.
func (c *crashLog) close() {
	if c.pipe == nil {
		return
	}
	_ = debug.SetCrashOutput(nil, debug.CrashOptions{}) // The runtime holds a copy of the pipe.
	c.pipe.Close()
	_ = c.script.Wait()
}
