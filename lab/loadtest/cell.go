package loadtest

import (
	"helioscope/lab/loadtest/drive"
	"helioscope/lab/loadtest/usage"
	"helioscope/platform/render"
)

// Cell is the result of indexing with one shape.
type Cell struct {
	Shape
	Documents int64 `json:"documents"`
	Bytes     int64 `json:"bytes"`
	// Seconds includes the commit at the end.
	Seconds       float64 `json:"seconds"`
	CommitSeconds float64 `json:"commit_seconds"`
	PerSecond     float64 `json:"docs_per_second"`
	// Ceiling is the documents a second that helio itself can send with this shape, to a server that discards them.
	Ceiling float64 `json:"ceiling_per_second"`
	drive.Failures
	// Expected is how many documents Solr accepted, and Found is how many it has afterwards. Both count child documents.
	Expected int64 `json:"expected"`
	Found    int64 `json:"found"`
	// CountOK means that the two are equal, and that all replicas of each shard have the same count.
	CountOK bool `json:"count_ok"`
	// Forwarded is a lower bound on the documents that went to the wrong leader, which had to pass them on.
	Forwarded int64 `json:"forwarded"`
	// Partial means that Ctrl-C cut the cell short.
	Partial    bool             `json:"partial,omitempty"`
	Usage      usage.Usage      `json:"usage"`
	Bottleneck usage.Bottleneck `json:"bottleneck"`
}

// addCell records a result, with a warning for anything that makes it doubtful.
func (r *Run) addCell(cell Cell) {
	r.Cells = append(r.Cells, cell)
	switch {
	case !cell.CountOK && cell.Found == cell.Expected:
		r.warn("%s: a shard's replicas have different counts. Look for a recovery in the logs.", cell.Shape)
	case !cell.CountOK:
		r.warn("%s: Solr took %s documents, and has %s.", cell.Shape, render.Count(cell.Expected), render.Count(cell.Found))
	case cell.Forwarded > 0:
		r.warn("Solr had to forward documents to other shards, which costs time. Is --id-field the unique key?")
	}
	if cell.Errors > 0 {
		r.warn("%s: %d batches failed, the first with: %s", cell.Shape, cell.Errors, cell.FirstError)
	}
	if cell.Bottleneck.Name == "generator" {
		r.warn("%s: %s", cell.Shape, cell.Bottleneck.Why)
	}
	if r.MaxCPU > 0 && cell.Usage.CPU > r.MaxCPU {
		r.warn("%s: the CPU was at %s, over --max-cpu. Give a longer --warm-up and --duration, or stop the host's other work.",
			cell.Shape, render.Percent(cell.Usage.CPU))
	}
	if cell.Seconds < 5 {
		r.warn("Some cells lasted under 5 s, so their figures are rough. Send more documents.")
	}
}
