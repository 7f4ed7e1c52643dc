package component

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Overlay is a copy of a Solr distribution with some files changed. The rest are hard links, so only the
// changed files need to be sent to a host.
type Overlay struct {
	Base Component
	// Edits are made in their order.
	Edits []Edit
}

// Edit adds a file, and removes another unless Remove is "". Both are paths from the top of the distribution.
type Edit struct {
	Add, Remove string
	// From is the local file with the new content. Its name is the digest of that content.
	From string
}

// Overlaid is a distribution with edits. Its version follows from them, so each variant has a folder of its own.
func Overlaid(base Component, edits []Edit) Component {
	if len(edits) == 0 {
		return base
	}
	overlay := Overlay{Base: base, Edits: edits}
	digest := sha256.Sum256([]byte(strings.Join(append(overlay.Args(""), base.String()), "\x00")))
	return Component{Name: "solr-patched", Version: fmt.Sprintf("%.8x", digest), Source: overlay}
}

// OverlayScript makes an Overlay. Its arguments are the base's folder, the new folder, and then Args.
func OverlayScript() string {
	content, _ := scripts.ReadFile("scripts/overlay.sh")
	return string(content)
}

// Args describe the overlay to its script. folder is where the script will find the edits' files.
func (o Overlay) Args(folder string) []string {
	args := []string{filepath.Dir(filepath.Dir(o.locate(".").Program))}
	for _, edit := range o.Edits {
		args = append(args, filepath.Join(folder, filepath.Base(edit.From)), edit.Add, edit.Remove)
	}
	return args
}

func (Overlay) diskNeeded() uint64 { return 1e8 }

func (o Overlay) locate(dir string) Location { return o.Base.Source.locate(dir) }

func (o Overlay) install(ctx context.Context, job installation) error {
	for _, edit := range o.Edits {
		if _, err := os.Stat(edit.From); err != nil {
			return fmt.Errorf("the copy of %s is lost: %w", filepath.Base(edit.Add), err)
		}
	}
	base := Cache{Dir: job.cache}.Locate(o.Base).Root
	return job.runScript(ctx, "overlay.sh", append([]string{base, job.dir}, o.Args(filepath.Dir(o.Edits[0].From))...)...)
}
