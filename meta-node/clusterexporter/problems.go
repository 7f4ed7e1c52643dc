package clusterexporter

import (
	"context"
	"net/http"
	"slices"
	"time"

	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/httpapi"
)

// ProblemsPath serves Problems, found afresh for each request.
const ProblemsPath = "/api/v1/problems"

const probeTimeout = 5 * time.Second

// Problems are what keeps a meta node from taking logs, each a sentence with the next step.
type Problems struct {
	Disk   []string `json:"disk"`
	Broker []string `json:"broker"`
}

func (e *exporter) serveProblems(w http.ResponseWriter, r *http.Request) {
	space, err := readDiskSpace(e.Config)
	if err != nil {
		httpapi.Fail(w, http.StatusInternalServerError, err)
		return
	}
	var problems Problems
	if space.isFull() {
		problems.Disk = append(problems.Disk, space.explain(e.Meta))
	}
	ctx, cancel := context.WithTimeout(r.Context(), probeTimeout)
	defer cancel()
	for i, refusal := range e.broker.check(ctx) {
		if refusal != nil {
			problems.Broker = append(problems.Broker, explainRefusal(e.Meta, rabbitmq.Queues[i].Name, refusal))
		}
	}
	problems.Broker = slices.Compact(problems.Broker)
	httpapi.Reply(w, http.StatusOK, problems)
}
