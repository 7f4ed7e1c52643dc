// Package banana serves Banana, with our dashboards and a read-only proxy of the store. Banana runs script from its
// dashboards, so it has an origin of its own, apart from the console's.
package banana

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"net/http"

	"helioscope/meta-node/saved"
	"helioscope/pipelines/store"
	"helioscope/platform/httpapi"
)

// Config is the content of banana.json.
type Config struct {
	Listen string `json:"listen"`
	// Host is the name that the meta node's other services know it by.
	Host  string       `json:"host"`
	Store store.Config `json:"store"`
	// SavedDir has the saved dashboards.
	SavedDir string `json:"saved_dir"`
}

// bootScript is the one inline script of Banana's page.
const bootScript = "require(['app'], function () {})"

// policy keeps the page from loading from, or sending to, any other host. Its AngularJS needs eval and inline styles.
func policy() string {
	digest := sha256.Sum256([]byte(bootScript))
	return "default-src 'self'; script-src 'self' 'unsafe-eval' 'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'; " +
		"style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
}

// Run serves Banana until the context ends.
func Run(ctx context.Context, config Config) error {
	client, err := store.NewClient(config.Store, store.Interactive)
	if err != nil {
		return err
	}
	files, err := pageFiles()
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	mux.HandleFunc("GET "+httpapi.HealthPath, httpapi.Healthy)
	proxy{client}.register(mux)
	savedDashboards{saved.Folder{Dir: config.SavedDir}}.register(mux)
	return httpapi.Serve(ctx, config.Listen, httpapi.Guard(config.Host, policy(), mux))
}
