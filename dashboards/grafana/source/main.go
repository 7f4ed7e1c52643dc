// Command source writes the dashboards' JSON into a folder. Only it links Grafana's SDK.
package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("name the folder to write to, or run `make generate`")
	}
	files, err := render()
	if err != nil {
		log.Fatal(err)
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(os.Args[1], name), content, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// render returns each board's JSON by file name.
func render() (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, b := range []board{overview(), queries(), caches(), jvm(), hosts(), indexing(), cluster(), pipeline()} {
		built, buildErr := b.builder().Build()
		content, encodeErr := json.MarshalIndent(built, "", "  ")
		if err := cmp.Or(buildErr, encodeErr); err != nil {
			return nil, fmt.Errorf("%s: %w", b.uid, err)
		}
		files[b.uid+".json"] = append(content, '\n')
	}
	return files, nil
}
