package service

import (
	"context"

	"helioscope/platform/cluster"
)

// Runner keeps the services of one cluster alive on its hosts. Every method can be repeated after a failure.
type Runner interface {
	// Place gives a member its address, and its host if its role has chosen none.
	Place(member *cluster.Member) error
	Site(member cluster.Member) Site
	// PortHolder describes what listens on a port of the member's host, or returns "" if nothing does.
	PortHolder(ctx context.Context, member cluster.Member, port int) (string, error)

	// Install puts the services' components on their hosts.
	Install(ctx context.Context, services []Service) error
	// Write puts the service's folders and files in place, and does not start or stop it.
	Write(ctx context.Context, svc Service) error
	// WriteFiles puts some of a service's files in place, and leaves the rest as they are.
	WriteFiles(ctx context.Context, site Site, files []File) error
	// Start starts a service that is written and stopped, and restarts it whenever it exits.
	Start(ctx context.Context, svc Service) error
	// Stop returns when no process of the member is left.
	Stop(ctx context.Context, member cluster.Member) error
	Process(ctx context.Context, member cluster.Member) (Process, error)
	// LogTail returns the end of what the service wrote, with the paths of its logs.
	LogTail(ctx context.Context, svc Service) string
	// Output says where a person finds what the member's command wrote.
	Output(member cluster.Member) string

	// Shutdown ends every process of the cluster, the runner's own included.
	Shutdown(ctx context.Context) error
	// Remove deletes a stopped cluster's files and data.
	Remove(ctx context.Context) error
}

// Hosted is a Runner on hosts that other operators can reach too.
type Hosted interface {
	Runner
	// Survey checks that a host can run services, and fills in what it says of itself.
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

// Process is what runs of a member.
type Process struct {
	// Started says that it is meant to be running.
	Started bool
	// PID is 0 while the service waits to be started again after an exit.
	PID int
	// Fingerprint is that of the description it was started from.
	Fingerprint string
	// Unsupervised says that it runs, and that what would restart it has died.
	Unsupervised bool
}
