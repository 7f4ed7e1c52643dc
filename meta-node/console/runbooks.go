package console

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

var (
	//go:embed runbook.html.tmpl
	runbookTemplate string
	runbookPage     = template.Must(template.New("runbook").Parse(runbookTemplate))
	// By default a table's cells are aligned by a style attribute, which the content security policy forbids.
	tables = extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	// markdown leaves out raw HTML.
	markdown = goldmark.New(goldmark.WithExtensions(tables))
)

// runbooks serves runbooks/NAME.md as a page.
type runbooks struct{ files fs.FS }

func (b runbooks) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Runbooks link to each other by file name.
	name := strings.TrimSuffix(r.PathValue("name"), ".md")
	status := http.StatusOK
	source, err := fs.ReadFile(b.files, "runbooks/"+name+".md")
	if err != nil {
		name, status, source = "No such runbook", http.StatusNotFound, b.index()
	}
	var body bytes.Buffer
	_ = markdown.Convert(source, &body) // It fails only if the writer does, and a buffer does not.
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	// It fails only if the client has left.
	_ = runbookPage.Execute(w, map[string]any{"Name": name, "Body": template.HTML(body.String())})
}

// index is a Markdown page that lists all runbooks.
func (b runbooks) index() []byte {
	page := []byte("# No such runbook\n\nThese alerts have one:\n\n")
	entries, _ := fs.ReadDir(b.files, "runbooks")
	for _, entry := range entries {
		page = fmt.Appendf(page, "- [%s](/runbooks/%[1]s)\n", strings.TrimSuffix(entry.Name(), ".md"))
	}
	return page
}
