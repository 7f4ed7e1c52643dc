package banana

import (
	"archive/zip"
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"testing/fstest"

	"go.yaml.in/yaml/v3"

	dashboards "helioscope/dashboards/banana"
	"helioscope/platform/service"
)

//go:embed all:dist
var built embed.FS

//go:embed patches.yaml
var patchFile []byte

const dashboardDir = "app/dashboards/"

// pageFiles is Banana's war, patched, with our dashboards in place of its own.
func pageFiles() (fs.FS, error) {
	war, err := service.Built(built, "dist/banana.war")
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(war), int64(len(war)))
	if err != nil {
		return nil, err
	}
	files := fstest.MapFS{}
	for _, file := range archive.File {
		if file.FileInfo().IsDir() || strings.HasPrefix(file.Name, dashboardDir) || strings.Contains(file.Name, "-INF/") {
			continue
		}
		content, err := fs.ReadFile(archive, file.Name)
		if err != nil {
			return nil, err
		}
		files[file.Name] = &fstest.MapFile{Data: content}
	}
	// Reading embedded files cannot fail.
	ours, _ := fs.Glob(dashboards.Files, "*.json")
	for _, name := range ours {
		content, _ := fs.ReadFile(dashboards.Files, name)
		files[dashboardDir+name] = &fstest.MapFile{Data: content}
	}
	files[dashboardDir+"default.json"] = files[dashboardDir+"logs.json"]
	return files, applyPatches(files)
}

func applyPatches(files fstest.MapFS) error {
	var patches []struct{ File, Old, New string }
	if err := yaml.Unmarshal(patchFile, &patches); err != nil {
		return err
	}
	for _, patch := range patches {
		file := files[patch.File]
		if file == nil || !bytes.Contains(file.Data, []byte(patch.Old)) {
			return fmt.Errorf("the patch for %q does not fit Banana's %s", patch.Old, patch.File)
		}
		file.Data = bytes.ReplaceAll(file.Data, []byte(patch.Old), []byte(patch.New))
	}
	return nil
}
