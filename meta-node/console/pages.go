package console

import (
	"embed"
	"io/fs"
	"net/http"

	"github.com/klauspost/compress/gzhttp"

	"helioscope/alerts"
)

//go:embed all:dist
var built embed.FS

// The page needs no inline script or style, and never turns text into markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; " +
	"frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// pagePaths all get the one page, which reads its address.
var pagePaths = []string{"/overview", "/queries", "/trace", "/diagnose", "/dashboards", "/dashboards/{$}", "/dashboards/{uid}"}

func pages() (http.Handler, error) {
	files, err := fs.Sub(built, "dist")
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	for _, path := range pagePaths {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, files, "index.html") })
	}
	mux.Handle("GET /runbooks/{name}", runbooks{alerts.Runbooks})
	return gzhttp.GzipHandler(mux), err
}
