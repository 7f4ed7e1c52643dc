package promapi

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"helioscope/platform/delay"
)

const (
	probeInterval = time.Second
	probeTimeout  = 4 * time.Second
)

// watched returns a context for one call, which ends with ErrDown as its cause if Prometheus stops answering meanwhile.
// A frozen process still takes connections, so only a second, trivial request tells it from a slow query.
func (c Client) watched(ctx context.Context) (context.Context, context.CancelFunc) {
	const frozen = "%w at %s for %s: it is frozen, or its host is overloaded; see `helio status`"
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		for delay.For(ctx, probeInterval) {
			if c.isSilent(ctx) {
				cancel(fmt.Errorf(frozen, ErrDown, c.address, probeTimeout))
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

// isSilent is false for a refused connection: a Prometheus that is shutting down ends the call by itself.
func (c Client) isSilent(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.address+"/-/healthy", nil)
	if err != nil {
		return false
	}
	response, err := direct.RoundTrip(request)
	if err != nil {
		return ctx.Err() != nil
	}
	_ = response.Body.Close()
	return false
}
