package main

import (
	"fmt"
	"strings"

	appender "helioscope/agents/log4j-appender"
)

const serverErrorsHigh = 0.05

func queryRate(by string) string {
	return sumRate(by, `helio_solr_requests_total{CORES, kind="query"}`)
}

func errorRate(kind, source, by string) string {
	return sumRate(by, fmt.Sprintf(`helio_solr_request_errors_total{CORES, kind=%q, source=%q}`, kind, source))
}

func serverErrorShare(by string) string {
	return share(errorRate("query", "server", by), queryRate(by))
}

// latency is a percentile of QTime. Buckets add up only at bounds that every node has, so where a node with the first
// release's jar took requests, it uses that jar's bounds alone. Such a node has no bound at 0.
func latency(quantile float64, kind, by string) string {
	buckets := func(bounds string) string {
		return fmt.Sprintf(`helio_solr_request_duration_seconds_bucket{CORES, kind=%q%s}`, kind, bounds)
	}
	byBound := strings.TrimSuffix("le, "+by, ", ")
	coarseBounds := strings.ReplaceAll(strings.Join(appender.CoarseLatencyBounds, "|"), ".", "[.]") + "|[+]Inf"
	coarseNodes := fmt.Sprintf("rate(%s[RATE]) > 0 unless ignoring (le) rate(%s[RATE])", buckets(`, le="+Inf"`), buckets(`, le="0"`))
	fine := sumRate(byBound, buckets(""))
	coarse := sumRate(byBound, buckets(fmt.Sprintf(", le=~%q", coarseBounds)))
	return fmt.Sprintf("histogram_quantile(%g,\n%s\nunless on (%s) (%s)\nor %s)", quantile, fine, by, coarseNodes, coarse)
}

// precision ends the description of each panel that shows a percentile of QTime.
const precision = " It is within 20% up to an hour, and coarser while a selected node runs the first release's appender."

func latencyChart(title, kind string) panel {
	return chart(title, seconds, "A percentile of QTime over all selected nodes. A gap is a time without requests."+precision,
		plot("p50", latency(0.5, kind, "")), plot("p95", latency(0.95, kind, "")), plot("p99", latency(0.99, kind, "")))
}

func queryRateHeadline() panel {
	return headline("Queries", requests, "Top-level queries. Those between shards are left out.", queryRate(""))
}

func latencyHeadline(title string, quantile float64) panel {
	description := fmt.Sprintf("The QTime that %.0f%% of queries beat, over all selected nodes.", 100*quantile)
	return headline(title, seconds, description+precision, latency(quantile, "query", ""))
}

func serverErrorsHeadline() panel {
	return headline("Server errors", ratio, "The share of queries that failed by Solr's fault (5xx).",
		serverErrorShare("")).Thresholds(badFrom(serverErrorsHigh))
}

func queries() board {
	return board{
		uid: "helio-queries", title: "Queries", question: "Are queries fast, and do they succeed?",
		logs: []search{{"Slow query logs", "kind:query qtime>=500 is_shard:false"}, {"Failed query logs", "kind:query status>=400"}},
		headlines: []panel{
			queryRateHeadline(), latencyHeadline("p50", 0.5), latencyHeadline("p95", 0.95), latencyHeadline("p99", 0.99),
			serverErrorsHeadline(),
			headline("Client errors", ratio,
				"The share of queries that were refused (4xx): bad syntax, an unknown field, or a 429 from a circuit breaker.",
				share(errorRate("query", "client", ""), queryRate(""))),
		},
		rows: []row{
			section("When did it change?",
				chart("Rate", requests, "Top-level queries. Those between shards are left out.", plot("queries", queryRate(""))),
				latencyChart("Latency", "query"),
				chart("Errors", requests,
					"Failed queries. A client error is a 4xx, which includes the 429 of an overloaded node. A server error is a 5xx.",
					plot("server", errorRate("query", "server", "")).in("red"),
					plot("client", errorRate("query", "client", "")).in("orange"))),
			section("Which collection?",
				chart("Rate by collection", requests, "The busiest collections.", top(collectionLegend, queryRate(byCollection))),
				chart("p99 by collection", seconds, "The p99 of the slowest collections."+precision,
					top(collectionLegend, latency(0.99, "query", byCollection))),
				chart("Server errors by collection", requests, "The collections with the most failed queries.",
					culprits(byCollection, errorRate("query", "server", byCollection)))),
			section("Which node?",
				chart("Rate by node", requests, "The nodes that take the most top-level queries. Uneven lines point at the load balancer.",
					top(nodeLegend, queryRate(byNode))),
				chart("p99 by node", seconds,
					"The p99 of the slowest nodes. "+
						"A query counts on the node that took it, which may have waited for another's shard."+precision,
					top(nodeLegend, latency(0.99, "query", byNode))),
				chart("Server errors by node", requests, "The nodes with the most failed queries.",
					culprits("node", errorRate("query", "server", "node")))),
		},
	}
}
