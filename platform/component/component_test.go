package component

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"helioscope/platform/disk"
	"helioscope/platform/progress"
)

// stubSource unpacks its program, and then fails with the output that it is given.
type stubSource struct {
	Conda
	failure  string
	installs int
}

func (s *stubSource) install(_ context.Context, job installation) error {
	s.installs++
	if err := disk.Write(filepath.Join(job.dir, s.Program), nil, 0o755); err != nil || s.failure == "" {
		return err
	}
	fmt.Fprintln(job.log, s.failure)
	return errors.New("exit status 1")
}

func TestInstallRepeatsAFailedInstallationAndNoOther(t *testing.T) {
	cache, source := Cache{Dir: t.TempDir()}, &stubSource{Conda: Conda{Program: "bin/x"}, failure: "No space left on device"}
	component := Component{Name: "x", Version: "1", Source: source}
	install := func() error { return cache.Install(t.Context(), component, progress.New(io.Discard)) }
	if err := install(); !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), "| No space left") {
		t.Errorf("got %v", err)
	}
	source.failure = ""
	if err := errors.Join(install(), install()); err != nil || source.installs != 2 {
		t.Errorf("%d installations, %v; want 2", source.installs, err)
	}
	if err := errors.Join(os.Remove(cache.Locate(component).Program), install()); err != nil || source.installs != 3 {
		t.Errorf("after the program was deleted: %d installations, %v; want 3", source.installs, err)
	}
}

func TestAProgramOnThePathIsUsedOnlyIfItWorks(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	program := filepath.Join(bin, "node_exporter")
	for exit, want := range []string{program, "/cache/parts/node_exporter/usr/bin/prometheus-node-exporter"} {
		if err := disk.Write(program, fmt.Appendf(nil, "#!/bin/sh\nexit %d\n", exit), 0o755); err != nil {
			t.Fatal(err)
		}
		got := (Cache{Dir: "/cache"}).Locate(NodeExporter).Program
		if got != want {
			t.Errorf("exit %d: got %s, want %s", exit, got, want)
		}
	}
}
