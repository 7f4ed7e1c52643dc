package local

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"helioscope/platform/cluster"
	"helioscope/platform/progress"
)

func newTestRunner(t *testing.T) *Runner {
	return NewRunner(cluster.Home{Dir: t.TempDir()}, &cluster.Cluster{Name: "meta"}, progress.New(io.Discard))
}

func listen(t *testing.T) (socket *os.File, port int) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.ParseIP(loopback)})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	socket, err = listener.File()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = socket.Close() })
	return socket, listener.Addr().(*net.TCPAddr).Port
}

// startAs starts a process as supervisord would for a member, which holds some sockets.
func startAs(t *testing.T, r *Runner, member string, sockets ...*os.File) (pid int) {
	process := exec.CommandContext(t.Context(), "sh", "-c", "echo; read -r _")
	process.Env, process.ExtraFiles = []string{markerVariable + "=" + r.dirOf(member)}, sockets
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	_, _ = process.StdinPipe()
	started, _ := process.StdoutPipe()
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = process.Wait() })
	_, _ = started.Read(make([]byte, 1))
	return process.Process.Pid
}

func TestOnlyOneHomeReservesAPort(t *testing.T) {
	first, second := newTestRunner(t), newTestRunner(t)
	_, port := listen(t)
	got := fmt.Sprint(first.ReservePort(port), second.ReservePort(port), first.ReservePort(port))
	if got != "true false true" {
		t.Errorf("got %s", got)
	}
	// Without the entry, the socket is what another process would meet.
	held := reservations.byPort[port]
	delete(reservations.byPort, port)
	if second.ReservePort(port) {
		t.Error("a port that another command holds was reserved")
	}
	_ = held.socket.Close()
	if !second.ReservePort(port) {
		t.Error("a reservation outlived its command")
	}
}

func TestAnotherHomesListenerIsNotOurs(t *testing.T) {
	winner, loser := newTestRunner(t), newTestRunner(t)
	socket, port := listen(t)
	broker := cluster.Member{Name: "rabbitmq", Ports: map[string]int{"amqp": port}}
	startAs(t, winner, broker.Name, socket)
	startAs(t, loser, broker.Name)
	if err := winner.CheckListener(broker, port); err != nil {
		t.Error(err)
	}
	if err := loser.CheckListener(broker, port); !strings.Contains(fmt.Sprint(err), fmt.Sprintf("port %d is held by process", port)) {
		t.Errorf("got %v", err)
	}
}

func TestAServiceThatOutlivesItsSupervisorStillRuns(t *testing.T) {
	r := newTestRunner(t)
	store := cluster.Member{Name: "store"}
	pid := startAs(t, r, store.Name)
	process, err := r.Process(t.Context(), store)
	if err != nil || !process.Started || !process.Unsupervised || process.PID != pid {
		t.Errorf("got %+v, %v", process, err)
	}
	if err := r.Stop(t.Context(), store); err != nil {
		t.Fatal(err)
	}
	process, err = r.Process(t.Context(), store)
	if err != nil || process.Started {
		t.Errorf("after a stop: got %+v, %v", process, err)
	}
}
