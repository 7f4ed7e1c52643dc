package demo

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/url"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/delay"
	"helioscope/platform/service"
	"helioscope/platform/settings"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

// TrafficConfig is the content of traffic.json.
type TrafficConfig struct {
	Nodes []string `json:"nodes"`
	// SlowMS is how long the slow query takes.
	SlowMS int64 `json:"slow_ms"`
}

const (
	requestInterval = 400 * time.Millisecond
	// In each round of this many requests, one is slow, two are wrong and five are updates.
	round = 50
)

var wrongQueries = []url.Values{
	{"q": {"name_t:(red AND"}},
	{"q": {"colour:red"}},
	{"q": {"price_f:cheap"}},
	{"q": {"*:*"}, "sort": {"rating desc"}},
}

// TrafficRole adds the service that sends the traffic to a cluster whose record asks for it, and nothing to any other.
func TrafficRole(c *cluster.Cluster, _ settings.Settings) []lifecycle.Blueprint {
	if !c.DemoTraffic {
		return nil
	}
	return []lifecycle.Blueprint{{Name: "traffic", Describe: describeTraffic}}
}

func describeTraffic(env lifecycle.Environment, site service.Site) (service.Service, error) {
	slow := env.Settings.SolrSlowQuery + 200*time.Millisecond
	svc := service.Helio(site, TrafficConfig{Nodes: fleet.NodeURLs(env.Cluster), SlowMS: slow.Milliseconds()})
	for _, node := range env.Cluster.MembersOf("solr") {
		svc.After = append(svc.After, node.Name)
	}
	return svc, nil
}

// RunTraffic sends a few requests a second to the demo's collection, until the context ends.
func RunTraffic(ctx context.Context, config TrafficConfig) error {
	var nodes []*solrapi.Client
	for _, address := range config.Nodes {
		nodes = append(nodes, solrapi.New(address))
	}
	random := rand.New(rand.NewPCG(1, 1))
	failing := false
	for count := 0; ; count++ {
		err := send(ctx, nodes[random.IntN(len(nodes))], random, count%round, config.SlowMS)
		failed := err != nil && solrapi.StatusOf(err) != http.StatusBadRequest
		if failed && !failing && ctx.Err() == nil {
			slog.Warn("a request failed; more failures in this round are not logged", "error", err)
			failing = true
		} else if count%round == 0 {
			failing = false
		}
		if !delay.For(ctx, requestInterval) {
			return nil
		}
	}
}

func send(ctx context.Context, solr *solrapi.Client, random *rand.Rand, turn int, slowMS int64) error {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	params := url.Values{"q": {"name_t:" + pick(random, things)}}
	switch {
	case turn%10 == 3:
		changed := newProduct(random.IntN(productCount))
		changed.Stock = random.IntN(200)
		return solr.Update(ctx, Collection, nil, []product{changed})
	case turn%25 == 1:
		params = wrongQueries[random.IntN(len(wrongQueries))]
	case turn == 2:
		// Deep paging is quick on so small an index. Solr's sleep function makes it slow without heating the machine.
		params = url.Values{"q": {"*:*"}, "start": {"5000"}, "sort": {fmt.Sprintf("sleep(%d,1) asc, price_f desc", slowMS/2)}}
	case turn%3 == 0:
		params.Set("fq", "cat_s:"+pick(random, categories))
	case turn%3 == 1:
		params.Set("fq", fmt.Sprintf("price_f:[0 TO %d]", 50*(1+random.IntN(6))))
		params.Set("sort", "price_f asc")
	default:
		query := fmt.Sprintf("name_t:(%s AND %s)", pick(random, colours), pick(random, things))
		params = url.Values{"q": {query}, "facet": {"true"}, "facet.field": {"cat_s"}}
	}
	return solr.Do(ctx, solrapi.Request{Path: Collection + "/select", Params: params}, nil)
}
