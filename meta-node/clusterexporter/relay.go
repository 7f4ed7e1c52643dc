package clusterexporter

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"

	"helioscope/platform/solrapi"
)

// RelayPath serves Solr 10's own metrics of the node that the "cluster" and "node" parameters give. Prometheus cannot
// be told a login for each target, and each cluster has its own.
const RelayPath = "/metrics/solr"

func relay(w http.ResponseWriter, r *http.Request, fleetFile string) error {
	fleet, err := readFleet(fleetFile)
	if err != nil {
		return err
	}
	cluster := fleet.Solr[r.FormValue("cluster")]
	at := slices.IndexFunc(cluster.Nodes, func(node Server) bool { return node.Name == r.FormValue("node") })
	if at < 0 {
		return fmt.Errorf("no node named %.100q is attached to this meta node", r.FormValue("node"))
	}
	client := cluster.Access.Client(cluster.Nodes[at].Address)
	client.Transport.DisableKeepAlives = true
	params := url.Values{"wt": {"prometheus"}, "name": {r.FormValue("name")}}
	response, err := client.Open(r.Context(), solrapi.Request{Path: "admin/metrics", Params: params})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	w.Header().Set("Content-Type", response.Header.Get("Content-Type"))
	w.WriteHeader(response.StatusCode)
	if _, err := io.Copy(w, response.Body); err != nil {
		// A scrape that is cut short must fail, and not pass for one with fewer series.
		panic(http.ErrAbortHandler)
	}
	return nil
}
