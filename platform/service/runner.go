package service

import (
	"context"

	"helioscope/platform/cluster"
)

// Runner decides where the members of one cluster run. That is all that every runner can do: one that can do more also
// implements Writer, Observer, Supervisor, Shell, Hosted or SharedPorts. Every method can be repeated after a failure.
type Runner interface {
	// Place gives a member its address, and its host if its role has chosen none.
	Place(member *cluster.Member) error
	Site(member cluster.Member) Site
}

// Writer is a Runner that puts programs and files on the hosts. It starts and stops nothing.
type Writer interface {
	// Install puts the services' components on their hosts.
	Install(ctx context.Context, services []Service) error
	// Write puts the service's folders and files in place.
	Write(ctx context.Context, svc Service) error
	// WriteFiles puts some of a service's files in place, and leaves the rest as they are.
	WriteFiles(ctx context.Context, site Site, files []File) error
}

// Observer is a Runner that can tell whether a member runs.
type Observer interface {
	Process(ctx context.Context, member cluster.Member) (Process, error)
	// Output says where a person finds what the member's command wrote.
	Output(member cluster.Member) string
}

// Supervisor is a Runner that starts and stops the services itself.
type Supervisor interface {
	// PortHolder describes what listens on a port of the member's host, or returns "" if nothing does.
	PortHolder(ctx context.Context, member cluster.Member, port int) (string, error)
	// Start starts a service that is written and stopped, and restarts it whenever it exits.
	Start(ctx context.Context, svc Service) error
	// Stop returns when no process of the member is left.
	Stop(ctx context.Context, member cluster.Member) error
	// LogTail returns the end of what the service wrote, with the paths of its logs.
	LogTail(ctx context.Context, svc Service) string
	// Shutdown ends every process of the cluster, the runner's own included.
	Shutdown(ctx context.Context) error
	// Remove deletes a stopped cluster's files and data.
	Remove(ctx context.Context) error
}

// Hosted is a Runner on hosts that other operators can reach too.
type Hosted interface {
	// Survey checks that a host can run services, and fills in its address, memory and programs.
	Survey(ctx context.Context, host *cluster.Host) error
	// Claim keeps every other operator from changing the cluster, until release is called or this process ends.
	// It refuses a record that is older than the one that the hosts last saw.
	Claim(ctx context.Context, operator string) (release func(), err error)
	// Retire removes what helio wrote for a stopped member that is not wanted any more. Its data stays.
	Retire(ctx context.Context, member cluster.Member) error
	// Stamp tells the hosts the record's revision.
	Stamp(ctx context.Context) error
}

// SharedPorts is a Runner on a machine where other homes choose from the same ports.
type SharedPorts interface {
	// ReservePort keeps other homes from choosing a port until this command ends. It is false if one of them was first.
	ReservePort(port int) bool
	// CheckListener fails if a port is held by a process that is not the member's.
	CheckListener(member cluster.Member, port int) error
}

// Process is the state of a member's process.
type Process struct {
	// Started is true if it is meant to be running.
	Started bool
	// PID is 0 while the service waits to be started again after an exit, and if it is Hidden.
	PID int
	// Hidden is true if it runs where the runner cannot see processes, as in another container.
	Hidden bool
	// Fingerprint is that of the description it was started from.
	Fingerprint string
	// Unsupervised is true if it runs, but the supervisor that would restart it has died.
	Unsupervised bool
}

// Running reports whether there is a process now.
func (p Process) Running() bool { return p.PID != 0 || p.Hidden }
