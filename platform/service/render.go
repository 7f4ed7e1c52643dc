package service

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"text/template"

	"al.essio.dev/pkg/shellescape"
)

var quoting = template.FuncMap{
	"sh":  shellescape.Quote,
	"xml": template.HTMLEscapeString,
	// JSON strings are also YAML strings.
	"json": func(value any) (string, error) {
		encoded, err := json.Marshal(value)
		return string(encoded), err
	},
}

// Render fills in an embedded template. Templates are part of the program, so a fault in one is a panic.
// They quote values with sh, xml and json.
func Render(text string, data any) []byte {
	parsed := template.Must(template.New("").Option("missingkey=error").Funcs(quoting).Parse(text))
	var out bytes.Buffer
	if err := parsed.Execute(&out, data); err != nil {
		panic(err)
	}
	return out.Bytes()
}

// JSON is the indented JSON of a value that the program made itself.
func JSON(value any) []byte {
	content, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		panic(err)
	}
	return append(content, '\n')
}

// ReadJSON reads a file that was written with JSON.
func ReadJSON(path string, into any) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(content, into)
}

// Built reads an asset that `make build` puts into the binary.
func Built(assets fs.FS, name string) ([]byte, error) {
	content, err := fs.ReadFile(assets, name)
	if err != nil {
		return nil, fmt.Errorf("this helio was built without %s; build it with `make build`", strings.TrimPrefix(name, "dist/"))
	}
	return content, nil
}
