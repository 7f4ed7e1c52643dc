//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
)

type page struct {
	Status              string
	Labels, Annotations map[string]string
}

// pager keeps the alerts that the demo's Alertmanager posts, by the path that it posts them to.
type pager struct {
	mu       sync.Mutex
	received map[string][]page
}

var pages = &pager{received: map[string][]page{}}

func (p *pager) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var message struct{ Alerts []page }
	if err := json.NewDecoder(r.Body).Decode(&message); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.received[r.URL.Path[1:]] = append(p.received[r.URL.Path[1:]], message.Alerts...)
}

// last is the latest word of an alert.
func (p *pager) last(path, name string) page {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, alert := range slices.Backward(p.received[path]) {
		if alert.Labels["alertname"] == name {
			return alert
		}
	}
	return page{}
}

func (p *pager) has(path, name, status string) error {
	return equal(fmt.Sprintf("%s at the %s", name, path), p.last(path, name).Status, status)
}

// names lists the alerts that have come, but for those about the machine that runs the tests.
func (p *pager) names(path string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	var names []string
	for _, alert := range p.received[path] {
		name := alert.Labels["alertname"]
		if !strings.HasPrefix(name, "Host") && !strings.HasPrefix(name, "MetaDisk") && name != "AlwaysFiring" {
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}
