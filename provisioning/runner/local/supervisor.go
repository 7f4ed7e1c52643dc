package local

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/kolo/xmlrpc"

	"helioscope/platform/disk"
)

var (
	//go:embed supervisord.conf
	supervisorConfig []byte
	//go:embed run-supervisord.py
	supervisorLauncher []byte
)

const (
	pollInterval    = 100 * time.Millisecond
	launchTimeout   = time.Minute
	rpcTimeout      = 30 * time.Second
	faultNoSuchName = 10
	faultNotRunning = 70
)

var errNoSupervisor = errors.New("supervisord is not running")

// supervisor drives one supervisord through its XML-RPC socket.
type supervisor struct {
	dir, program string
	client       *http.Client
	// changing is held while the set of programs changes.
	changing sync.Mutex
}

func newSupervisor(dir, program string) *supervisor {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		// Going through the folder's descriptor keeps the socket's path short.
		folder, err := os.Open(dir)
		if err != nil {
			return nil, errNoSupervisor
		}
		defer folder.Close()
		conn, err := new(net.Dialer).DialContext(ctx, "unix", fmt.Sprintf("/proc/self/fd/%d/supervisord.sock", folder.Fd()))
		if errors.Is(err, syscall.ENOENT) || errors.Is(err, syscall.ECONNREFUSED) {
			return nil, errNoSupervisor
		}
		return conn, err
	}
	transport := &http.Transport{DialContext: dial, DisableKeepAlives: true}
	return &supervisor{dir: dir, program: program, client: &http.Client{Transport: transport, Timeout: rpcTimeout}}
}

func (s *supervisor) call(ctx context.Context, method string, reply any, args ...any) error {
	request, err := xmlrpc.NewRequest("http://supervisord/RPC2", "supervisor."+method, args)
	if err != nil {
		return err
	}
	response, err := s.client.Do(request.WithContext(ctx))
	if err != nil {
		return fmt.Errorf("ask the supervisord in %s: %w", s.dir, errors.Unwrap(err))
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	if err := xmlrpc.Response(body).Err(); err != nil || reply == nil {
		return err
	}
	return xmlrpc.Response(body).Unmarshal(reply)
}

func isFault(err error, code int) bool {
	fault, ok := errors.AsType[xmlrpc.FaultError](err)
	return ok && fault.Code == code
}

func (s *supervisor) launch(ctx context.Context) error {
	if err := s.call(ctx, "getState", nil); !errors.Is(err, errNoSupervisor) {
		return err
	}
	config := filepath.Join(s.dir, "supervisord.conf")
	if err := disk.Write(config, supervisorConfig, 0o600); err != nil {
		return err
	}
	launcher := filepath.Join(s.dir, "run-supervisord.py")
	if err := disk.Write(launcher, supervisorLauncher, 0o600); err != nil {
		return err
	}
	output, err := os.Create(filepath.Join(s.dir, "supervisord.out"))
	if err != nil {
		return err
	}
	defer output.Close()

	// It outlives this command, and in a session of its own it never gets the terminal's Ctrl-C.
	python := filepath.Join(filepath.Dir(s.program), "python")
	daemon := exec.CommandContext(context.WithoutCancel(ctx), python, launcher, "--configuration", config)
	daemon.Dir, daemon.Env = s.dir, []string{markerVariable + "=" + s.dir, "LANG=C.UTF-8"}
	daemon.Stdout, daemon.Stderr = output, output
	daemon.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := daemon.Start(); err != nil {
		return fmt.Errorf("start supervisord: %w", err)
	}
	exited := make(chan error, 1)
	go func() { exited <- daemon.Wait() }()
	// An interrupt waits for this too. A rerun that found no socket yet would start a second supervisord.
	for deadline := time.After(launchTimeout); s.call(context.WithoutCancel(ctx), "getState", nil) != nil; {
		select {
		case <-time.After(pollInterval):
			continue
		case <-exited:
		case <-deadline:
		}
		return fmt.Errorf("supervisord did not start. The end of %s:\n%s", output.Name(), disk.Tail(output.Name(), 10))
	}
	return nil
}

func (s *supervisor) start(ctx context.Context, name string) error {
	s.changing.Lock()
	defer s.changing.Unlock()
	if err := s.launch(ctx); err != nil {
		return err
	}
	// Adding the program again makes supervisord take its current program.conf.
	if err := s.call(ctx, "removeProcessGroup", nil, name); err != nil && !isFault(err, faultNoSuchName) {
		return err
	}
	if err := s.call(ctx, "reloadConfig", nil); err != nil {
		return err
	}
	if err := s.call(ctx, "addProcessGroup", nil, name); err != nil {
		return err
	}
	return s.call(ctx, "startProcess", nil, name, false)
}

func (s *supervisor) stop(ctx context.Context, name string) error {
	err := s.call(ctx, "stopProcess", nil, name, false)
	if errors.Is(err, errNoSupervisor) || isFault(err, faultNoSuchName) {
		return nil
	}
	if err != nil && !isFault(err, faultNotRunning) {
		return err
	}
	// supervisord sends SIGKILL after the stop time-out, so this loop ends.
	for {
		var info programInfo
		if err := s.call(ctx, "getProcessInfo", &info, name); err != nil || info.PID == 0 {
			return err
		}
		time.Sleep(pollInterval)
	}
}

type programInfo struct {
	Name  string `xmlrpc:"name"`
	State string `xmlrpc:"statename"`
	PID   int    `xmlrpc:"pid"`
}

// stoppedPID stands for the process of a program that has been told to stop.
const stoppedPID = -1

// programs returns the process id of each program that supervisord knows to be running, or to be stopping.
func (s *supervisor) programs(ctx context.Context) (map[string]int, error) {
	var programs []programInfo
	if err := s.call(ctx, "getAllProcessInfo", &programs); err != nil && !errors.Is(err, errNoSupervisor) {
		return nil, err
	}
	pids := map[string]int{}
	for _, program := range programs {
		switch program.State {
		case "STOPPED": // A new supervisord says so of what an earlier one left running.
		case "STOPPING":
			pids[program.Name] = stoppedPID
		default:
			pids[program.Name] = program.PID
		}
	}
	return pids, nil
}
