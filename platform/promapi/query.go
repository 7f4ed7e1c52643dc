// Package promapi reads metrics and alerts from a Prometheus.
package promapi

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/api"
	v1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"
)

// ErrDown means that Prometheus cannot run any query. It is not returned for a query that Prometheus refuses.
var ErrDown = errors.New("no answer from Prometheus")

// direct ignores HTTP_PROXY and the like, which are not meant for helio's own services.
var direct = &http.Transport{MaxIdleConnsPerHost: 8}

// Client queries a Prometheus.
type Client struct {
	address string
	api     v1.API
}

// NewClient returns a client of the Prometheus at an address.
func NewClient(address string) (Client, error) {
	client, err := api.NewClient(api.Config{Address: address, RoundTripper: direct})
	if err != nil {
		return Client{}, fmt.Errorf("the address of Prometheus is not a URL: %w", err)
	}
	return Client{address, v1.NewAPI(client)}, nil
}

// Query runs a query at each step of a range. A range that starts at its end is an instant query.
func (c Client) Query(ctx context.Context, expr string, start, end time.Time, step time.Duration) (model.Matrix, error) {
	ctx, done := c.watched(ctx)
	defer done()
	value, _, _, err := c.api.QueryRange(ctx, expr, v1.Range{Start: start, End: end, Step: step})
	matrix, _ := value.(model.Matrix)
	return matrix, c.explain(ctx, err)
}

// LabelValues lists the values that a label has on some series in a range of time.
func (c Client) LabelValues(ctx context.Context, label, selector string, start, end time.Time) (model.LabelValues, error) {
	ctx, done := c.watched(ctx)
	defer done()
	values, _, _, err := c.api.LabelValues(ctx, label, []string{selector}, start, end)
	return values, c.explain(ctx, err)
}

func (c Client) explain(ctx context.Context, err error) error {
	refusal, refused := errors.AsType[*v1.Error](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(context.Cause(ctx), ErrDown):
		return context.Cause(ctx)
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return errors.New("the query took Prometheus too long; choose a shorter time range, or fewer clusters")
	case refused && (refusal.Type == v1.ErrBadData || refusal.Type == v1.ErrExec):
		return fmt.Errorf("the query failed in Prometheus: %s", refusal.Msg)
	}
	return fmt.Errorf("%w at %s; `helio status` shows why, and `helio start` starts it", ErrDown, c.address)
}
