// Package gateway is the one way to the meta node's pages and its ingest route from other hosts. It adds TLS to
// each, and a login to those that have none, so that the services behind it never listen beyond the meta node.
package gateway

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"

	"golang.org/x/sync/errgroup"

	"helioscope/platform/httpapi"
	"helioscope/platform/pki"
)

// Config is the content of gateway.json.
type Config struct {
	// Listen is for the health check, which is plain HTTP.
	Listen string   `json:"listen"`
	TLS    pki.Pair `json:"tls"`
	Access
	Listeners []Listener `json:"doors"`
}

// Listener forwards one port to one service. Each service needs an origin of its own, because Banana runs script that
// is stored in its dashboards.
type Listener struct {
	Name   string `json:"name"`
	Listen string `json:"listen"`
	Target string `json:"target"`
	// Route is the pattern of the requests that may pass.
	Route string `json:"route"`
	// OwnLogin is for a service that checks credentials itself. It gets them, and the host name that was asked for.
	OwnLogin bool `json:"own_login"`
}

// Run serves every listener until the context ends.
func Run(ctx context.Context, config Config) error {
	certificate, err := config.TLS.Parse()
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, listener := range config.Listeners {
		handler, err := listener.handler(config.Access)
		if err != nil {
			return err
		}
		group.Go(func() error { return httpapi.ServeTLS(ctx, listener.Listen, certificate, handler) })
	}
	group.Go(func() error { return httpapi.Serve(ctx, config.Listen, http.HandlerFunc(httpapi.Healthy)) })
	return group.Wait()
}

func (l Listener) handler(access Access) (http.Handler, error) {
	target, err := url.Parse(l.Target)
	if err != nil {
		return nil, err
	}
	var proxy http.Handler = &httputil.ReverseProxy{
		// A proxy from the environment must not stand between us and our own services.
		Transport: &http.Transport{},
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.SetXForwarded()
			if l.OwnLogin {
				r.Out.Host = r.In.Host
			} else {
				// The gateway has checked both. The service would refuse the origin, as it knows itself by another name.
				r.Out.Header.Del("Authorization")
				r.Out.Header.Del("Origin")
			}
		},
		// Producers take 503 as a reason to try again.
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) {
			err := fmt.Errorf("the meta node's %s does not answer; `helio status` there shows why", l.Name)
			httpapi.Fail(w, http.StatusServiceUnavailable, err)
		},
	}
	if !l.OwnLogin {
		proxy = access.guard(proxy)
	}
	mux := http.NewServeMux()
	mux.Handle(l.Route, proxy)
	return mux, nil
}
