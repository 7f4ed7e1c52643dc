package service

import (
	_ "embed"
	"fmt"
	"slices"
)

//go:embed guard-disk.sh
var guardScript []byte

// DiskGuard keeps a service from running on a full disk, and starts it again when there is room.
// The service keeps its data in the folder "data", and must survive SIGKILL.
type DiskGuard struct {
	// StartAbove and StopBelow are free bytes. With a StopBelow of 0 a running service is left alone.
	StartAbove, StopBelow uint64
	// Hooks is a shell script that defines the hooks of guard-disk.sh, or nil.
	Hooks []byte
}

// Wrap returns the service with the guard in front of its command. The guard execs it, so the process id stays the same.
func (g DiskGuard) Wrap(svc Service) Service {
	script := File{Name: "guard-disk.sh", Content: guardScript}
	svc.Files = append(slices.Clip(svc.Files), script)
	if g.Hooks != nil {
		svc.Files = append(svc.Files, File{Name: "guard-hooks.sh", Content: g.Hooks})
	}
	if !slices.Contains(svc.Dirs, "data") {
		svc.Dirs = append(slices.Clip(svc.Dirs), "data")
	}
	guard := []string{"/bin/sh", svc.Site.Path(script.Name), fmt.Sprint(g.StartAbove >> 10), fmt.Sprint(g.StopBelow >> 10)}
	svc.Command = append(guard, svc.Command...)
	return svc
}
