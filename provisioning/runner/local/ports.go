package local

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"sync"
	"syscall"

	"github.com/prometheus/procfs"

	"helioscope/platform/cluster"
)

const tcpListening = 0x0A

// PortHolder implements service.Supervisor.
func (r *Runner) PortHolder(ctx context.Context, _ cluster.Member, port int) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(loopback, strconv.Itoa(port)))
	if err == nil {
		_ = listener.Close()
		return "", nil
	}
	return describeHolder(listeningSockets(port)), nil
}

func describeHolder(sockets []string) string {
	processes, _ := procfs.AllProcs()
	for _, process := range processes {
		if holdsAny(process, sockets) {
			name, _ := process.Comm()
			return fmt.Sprintf("process %d (%s)", process.PID, name)
		}
	}
	return "another user's process"
}

func holdsAny(process procfs.Proc, sockets []string) bool {
	open, _ := process.FileDescriptorTargets()
	return slices.ContainsFunc(open, func(target string) bool { return slices.Contains(sockets, target) })
}

// CheckListener implements service.SharedPorts.
func (r *Runner) CheckListener(member cluster.Member, port int) error {
	sockets := listeningSockets(port)
	own, err := processesUnder(r.dirOf(member.Name))
	if err != nil {
		return err
	}
	// Another user's processes cannot be seen, so the check has to pass if it finds none.
	if sockets == nil || own == nil {
		return nil
	}
	for _, pid := range own {
		process, err := procfs.NewProc(pid)
		if err == nil && holdsAny(process, sockets) {
			return nil
		}
	}
	return fmt.Errorf("its port %d is held by %s, which is not this service; stop that", port, describeHolder(sockets))
}

// reservations has the ports that this process has reserved, each with the open socket that holds the reservation.
var reservations = struct {
	sync.Mutex
	byPort map[int]reservation
}{byPort: map[int]reservation{}}

type reservation struct {
	home   string
	socket net.PacketConn
}

// ReservePort implements service.SharedPorts. It binds an abstract Unix socket. Like a port, that is shared by all
// users of the network namespace, and is freed however the process ends.
func (r *Runner) ReservePort(port int) bool {
	reservations.Lock()
	defer reservations.Unlock()
	held, found := reservations.byPort[port]
	if found {
		return held.home == r.home
	}
	socket, err := new(net.ListenConfig).ListenPacket(context.Background(), "unixgram", fmt.Sprint("@helio-port-", port))
	if err != nil {
		return !errors.Is(err, syscall.EADDRINUSE)
	}
	reservations.byPort[port] = reservation{r.home, socket}
	return true
}

// listeningSockets names the sockets that listen on a port, as they appear in /proc/PID/fd.
func listeningSockets(port int) []string {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return nil
	}
	v4, _ := proc.NetTCP()
	v6, _ := proc.NetTCP6()
	var sockets []string
	for _, socket := range append(v4, v6...) {
		if socket.St == tcpListening && socket.LocalPort == uint64(port) {
			sockets = append(sockets, fmt.Sprintf("socket:[%d]", socket.Inode))
		}
	}
	return sockets
}
