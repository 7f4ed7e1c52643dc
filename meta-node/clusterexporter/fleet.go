package clusterexporter

import (
	"fmt"

	"helioscope/platform/pki"
	"helioscope/platform/service"
	"helioscope/platform/solrapi"
)

// Fleet is the clusters to watch, by name.
type Fleet struct {
	Solr      map[string]SolrCluster `json:"solr"`
	ZooKeeper map[string][]Server    `json:"zookeeper"`
	// ZooKeeperTLS has the ensembles that ask for a certificate.
	ZooKeeperTLS map[string]pki.Mutual `json:"zookeeper_tls,omitempty"`
}

// SolrCluster is one cluster's nodes.
type SolrCluster struct {
	Version string         `json:"version"`
	Nodes   []Server       `json:"nodes"`
	Access  solrapi.Access `json:"access,omitzero"`
}

// Server is a Solr node or a ZooKeeper server.
type Server struct {
	Name string `json:"name"`
	Host string `json:"host"`
	// Address is a Solr node's URL, or a ZooKeeper server's host and client port.
	Address string `json:"address"`
}

func readFleet(path string) (fleet Fleet, _ error) {
	if err := service.ReadJSON(path, &fleet); err != nil {
		return fleet, fmt.Errorf("cannot read %s (%w); `helio start` writes it again", path, err)
	}
	return fleet, nil
}
