package systemd

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"helioscope/platform/service"
)

// Write implements service.Runner.
func (r *Runner) Write(ctx context.Context, svc service.Service) error {
	site := svc.Site
	if site.Foreign != nil && len(svc.Files) == 0 {
		return r.setHook(ctx, site.Member, "")
	}
	if err := r.MakeFolder(ctx, site, svc.Dirs); err != nil {
		return err
	}
	if err := r.WriteFiles(ctx, site, FilesOf(svc)); err != nil {
		return err
	}
	if site.Foreign != nil {
		return r.setHook(ctx, site.Member, HookLine(site))
	}
	_, err := r.do(ctx, site.Host, "write the unit of "+site.Name, script("unit.sh", r.Unit(site.Name), string(r.UnitFile(svc))))
	return err
}

// MakeFolder makes a member's account, its folder, and some folders in that.
func (r *Runner) MakeFolder(ctx context.Context, site service.Site, dirs []string) error {
	_, err := r.do(ctx, site.Host, "make the folder of "+site.Name, script("folder.sh", append([]string{site.User, site.Dir}, dirs...)...))
	return err
}

// WriteFiles implements service.Runner. It sends only the files that differ, and puts them in place in their order.
func (r *Runner) WriteFiles(ctx context.Context, site service.Site, files []service.File) error {
	step := "write the files of " + site.Name
	present, err := r.do(ctx, site.Host, step, script("digests.sh", append([]string{site.User, site.Dir}, namesOf(files)...)...))
	if err != nil {
		return err
	}
	files = slices.DeleteFunc(slices.Clone(files), func(file service.File) bool {
		return strings.Contains(present, fmt.Sprintf("%x  %s\n", sha256.Sum256(file.Content), file.Name))
	})
	if len(files) == 0 {
		return nil
	}
	var packed bytes.Buffer
	archive := tar.NewWriter(&packed)
	for _, file := range files {
		if err := archive.WriteHeader(&tar.Header{Name: file.Name, Mode: int64(file.Mode()), Size: int64(len(file.Content)), ModTime: time.Now()}); err != nil {
			return err
		}
		if _, err := archive.Write(file.Content); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	command := script("files.sh", append([]string{site.User, site.Dir}, namesOf(files)...)...)
	command.Stdin = &packed
	_, err = r.do(ctx, site.Host, step, command)
	return err
}

// prune is for a stopped service, as a running one may still read the files of its old description.
func (r *Runner) prune(ctx context.Context, site service.Site, keep []service.File) error {
	_, err := r.do(ctx, site.Host, "remove the old files of "+site.Name, script("prune.sh", append([]string{site.Dir}, namesOf(keep)...)...))
	return err
}

func namesOf(files []service.File) (names []string) {
	for _, file := range files {
		names = append(names, file.Name)
	}
	return names
}
