package console

import (
	"context"
	"errors"
	"net/http"
	"time"

	"helioscope/insight/evidence"
	"helioscope/meta-node/saved"
	"helioscope/pipelines/query"
	"helioscope/pipelines/store"
	"helioscope/platform/httpapi"
	"helioscope/platform/promapi"
)

const requestTimeout = 2 * time.Minute

// route answers a request with a value for JSON.
type route func(*http.Request) (any, error)

func (read route) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
	defer cancel()
	value, err := read(r.WithContext(ctx))
	if err != nil {
		fail(w, err)
		return
	}
	httpapi.Reply(w, http.StatusOK, withUnread(value, store.UnreadParts(ctx)))
}

// badRequest is an error that the caller can mend.
type badRequest struct{ error }

var (
	errNoSuchRoute = errors.New("there is no such route, or not for this method; docs/api.md lists them")
	errExporter    = errors.New("the clusters' health is unknown")
)

// failure is an error as the API tells it.
type failure struct {
	Error string `json:"error"`
	// Down is the service that does not answer.
	Down string `json:"down,omitempty"`
	// Column is where a query cannot be read.
	Column int `json:"column,omitempty"`
}

func describe(err error) (status int, told failure) {
	status, told.Error = http.StatusServiceUnavailable, err.Error()
	_, isBadRequest := errors.AsType[badRequest](err)
	switch unreadable, isUnreadable := errors.AsType[*query.Error](err); {
	case isUnreadable:
		status, told.Column = http.StatusBadRequest, unreadable.Column
	case isBadRequest, errors.Is(err, store.ErrBadCursor), errors.Is(err, saved.ErrRefused):
		status = http.StatusBadRequest
	case errors.Is(err, store.ErrNoSuchReject), errors.Is(err, store.ErrNoSuchEvent), errors.Is(err, saved.ErrNoSuchItem), errors.Is(err, errNoSuchBoard), errors.Is(err, errNoSuchRoute),
		errors.Is(err, evidence.ErrNoSuchCluster):
		status = http.StatusNotFound
	case errors.Is(err, store.ErrTooSlow):
		status = http.StatusGatewayTimeout
	case errors.Is(err, store.ErrUnavailable):
		told.Down = "store"
	case errors.Is(err, promapi.ErrDown):
		told.Down = "prometheus"
	case errors.Is(err, errExporter):
		told.Down = "cluster_exporter"
	}
	return status, told
}

func fail(w http.ResponseWriter, err error) {
	status, told := describe(err)
	httpapi.Reply(w, status, told)
}
