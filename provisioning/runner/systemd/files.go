package systemd

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"helioscope/platform/service"
)

// Write implements service.Writer.
func (r *Runner) Write(ctx context.Context, svc service.Service) error {
	site := svc.Site
	if site.Foreign != nil && len(svc.Files) == 0 {
		return r.setHook(ctx, site.Member, "")
	}
	makeFolder := script("folder.sh", append([]string{site.User, site.Dir}, svc.Dirs...)...)
	if err := r.do(ctx, site.Host, "make the folder of "+site.Name, makeFolder); err != nil {
		return err
	}
	if err := r.WriteFiles(ctx, site, FilesOf(svc)); err != nil {
		return err
	}
	if site.Foreign != nil {
		return r.setHook(ctx, site.Member, HookLine(site))
	}
	return r.do(ctx, site.Host, "write the unit of "+site.Name, script("unit.sh", r.Unit(site.Name), string(r.UnitFile(svc))))
}

// WriteFiles implements service.Writer. It sends only the files that differ, and puts them in place in their order.
func (r *Runner) WriteFiles(ctx context.Context, site service.Site, files []service.File) error {
	step := "write the files of " + site.Name
	present, err := r.output(ctx, site.Host, step, script("digests.sh", append([]string{site.User, site.Dir}, namesOf(files)...)...))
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
	if err := service.WriteTar(&packed, "", files); err != nil {
		return err
	}
	command := script("files.sh", append([]string{site.User, site.Dir}, namesOf(files)...)...)
	command.Stdin = &packed
	return r.do(ctx, site.Host, step, command)
}

// prune removes the files that an earlier description had. The service must be stopped, as it may still read them.
func (r *Runner) prune(ctx context.Context, site service.Site, keep []service.File) error {
	return r.do(ctx, site.Host, "remove the old files of "+site.Name, script("prune.sh", append([]string{site.Dir}, namesOf(keep)...)...))
}

func namesOf(files []service.File) (names []string) {
	for _, file := range files {
		names = append(names, file.Name)
	}
	return names
}
