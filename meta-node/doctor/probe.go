package doctor

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/prometheus/common/model"

	metanode "helioscope/meta-node"
	"helioscope/platform/cluster"
	"helioscope/platform/solrapi"
	"helioscope/platform/timerange"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

const probePatience = 30 * time.Second

// checkProbes has each Solr node log a word of its own, and searches the store for that.
func checkProbes(ctx context.Context, p *patient) []Finding {
	if p.meta == nil {
		return nil
	}
	return each(p.MembersOf("solr"), func(node cluster.Member) []Finding {
		if p.statusOf(node.Name).State != lifecycle.Up {
			return nil
		}
		word, began := "helioprobe"+strings.ToLower(rand.Text()), time.Now()
		if err := p.provoke(ctx, node, word); err != nil {
			return []Finding{unchecked(node.Name, err)}
		}
		console := metanode.Console(p.meta)
		defer console.Transport.CloseIdleConnections()
		for {
			// With no span, so that a wrong clock does not hide it.
			count, err := console.Count(ctx, word, timerange.Range{})
			switch {
			case count > 0:
				return []Finding{fine(node.Name, "a line that it logged was searchable after %.1fs", time.Since(began).Seconds())}
			case time.Since(began) > probePatience || ctx.Err() != nil:
				where, advice := p.whereItStopped(ctx, node, err)
				return []Finding{found(Failed, node.Name, advice, "a line that it logged is not searchable after %s: %s", probePatience, where)}
			}
			time.Sleep(250 * time.Millisecond)
		}
	})
}

// provoke sends a request that Solr logs at INFO or, if that is not shipped, one that it refuses with an ERROR.
func (p *patient) provoke(ctx context.Context, node cluster.Member, word string) error {
	s, err := p.manager.Settings(p.Cluster)
	if err != nil {
		return err
	}
	solr := fleet.AdminAccess(p.Cluster).Client(node.URL() + "/solr")
	solr.Transport.DialContext, solr.Transport.DisableKeepAlives = p.Dial, true
	ctx, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	params := url.Values{"action": {"STATUS"}, "core": {word}}
	if s.AppenderLevel == "WARN" || s.AppenderLevel == "ERROR" {
		params.Set("action", "RELOAD")
	}
	if err := solr.Do(ctx, solrapi.Request{Path: "admin/cores", Params: params}, nil); solrapi.StatusOf(err) != http.StatusBadRequest {
		return err
	}
	return nil
}

// whereItStopped names the first stage on an event's way that is not working.
func (p *patient) whereItStopped(ctx context.Context, node cluster.Member, searchErr error) (where, advice string) {
	mendMeta := fmt.Sprintf("see `helio doctor %s`", p.meta.Name)
	status, err := p.manager.Status(ctx, p.meta)
	if err == nil {
		for _, stage := range []string{"rabbitmq", "logstash", "store", "indexer", "console"} {
			for _, svc := range status.Services {
				if svc.Name == stage && svc.State != lifecycle.Up {
					return fmt.Sprintf("%s/%s is %s", p.meta.Name, svc.Instance, svc.State), mendMeta
				}
			}
		}
	}
	if searchErr != nil {
		return "the search fails: " + searchErr.Error(), mendMeta
	}
	ofNode := fmt.Sprintf("{cluster=%q,node=%q}", p.Name, fleet.NodeName(node))
	for _, sign := range []struct{ expr, where, advice string }{
		{"up" + ofNode + " == 1 unless on (node) helio_appender_connected" + ofNode, "Log4j has not loaded the appender", "see the node's output, and " + p.startAgain()},
		{"helio_appender_connected" + ofNode + " == 0", "the appender is not connected to the broker, and is spooling", "see the check of the ports, and the node's output"},
		{"rabbitmq_alarms_memory_used_watermark == 1 or rabbitmq_alarms_free_disk_space_watermark == 1", "the broker is short of memory or disk, and holds publishers back", mendMeta},
		{"helio_appender_spool_bytes" + ofNode + " > 1e6", "the appender is working off its spool", "wait, and run `helio doctor` again"},
		{"sum(rabbitmq_queue_messages_ready) > 0", "it waits in the broker for the indexer", "see the pipeline's dashboard"},
	} {
		if p.holds(ctx, sign.expr) {
			return sign.where, sign.advice
		}
	}
	return "no stage reports a fault, so Solr's log level or a filter of the site may drop it", "see `helio logs verify` and `helio logs rejected`"
}

func (p *patient) holds(ctx context.Context, expr string) bool {
	var reply struct {
		Data struct{ Result model.Vector }
	}
	return p.askPrometheus(ctx, "/api/v1/query", url.Values{"query": {expr}}, &reply) == nil && len(reply.Data.Result) > 0
}
