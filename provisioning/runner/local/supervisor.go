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

	"helioscope/platform/delay"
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
	dir, executable string
	client          *http.Client
	// changing is held while the set of programs changes.
	changing sync.Mutex
}

func newSupervisor(dir, executable string) *supervisor {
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
	return &supervisor{dir: dir, executable: executable, client: &http.Client{Transport: transport, Timeout: rpcTimeout}}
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
	if err := xmlrpc.Response(body).Err(); err != nil {
		return err
	}
	if reply == nil {
		return nil
	}
	return xmlrpc.Response(body).Unmarshal(reply)
}

func isFault(err error, code int) bool {
	fault, ok := errors.AsType[xmlrpc.FaultError](err)
	return ok && fault.Code == code
}

// isUnknown reports whether a call about a program failed because no supervisord knows it.
func isUnknown(err error) bool {
	return errors.Is(err, errNoSupervisor) || isFault(err, faultNoSuchName)
}

// launch starts supervisord unless it runs, and waits until it answers.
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
	ctx = context.WithoutCancel(ctx)
	python := filepath.Join(filepath.Dir(s.executable), "python")
	daemon := exec.CommandContext(ctx, python, launcher, "--configuration", config)
	daemon.Dir, daemon.Env = s.dir, []string{markerVariable + "=" + s.dir, "LANG=C.UTF-8"}
	daemon.Stdout, daemon.Stderr = output, output
	daemon.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := daemon.Start(); err != nil {
		return fmt.Errorf("start supervisord: %w", err)
	}
	// An interrupt does not end this wait, because a rerun that found no socket yet would start a second supervisord.
	alive, exited := context.WithCancel(ctx)
	go func() {
		defer exited()
		_ = daemon.Wait()
	}()
	if delay.Poll(alive, pollInterval, launchTimeout, func() error { return s.call(ctx, "getState", nil) }) != nil {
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
	if err != nil && !isUnknown(err) && !isFault(err, faultNotRunning) {
		return err
	}
	// supervisord sends SIGKILL after the stop time-out, so this wait needs no limit of its own.
	return delay.Poll(ctx, pollInterval, delay.NoTimeout, func() error {
		info, err := s.program(ctx, name)
		if err != nil {
			return delay.Permanent(err)
		}
		if info.PID != 0 {
			return errors.New("it still runs")
		}
		return nil
	})
}

type programInfo struct {
	State string `xmlrpc:"statename"`
	PID   int    `xmlrpc:"pid"`
}

// program returns what supervisord knows of a program. It is the zero value if that is nothing, or no supervisord runs.
func (s *supervisor) program(ctx context.Context, name string) (info programInfo, _ error) {
	if err := s.call(ctx, "getProcessInfo", &info, name); err != nil && !isUnknown(err) {
		return info, err
	}
	return info, nil
}
