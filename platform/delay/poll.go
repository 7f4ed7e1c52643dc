package delay

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// NoTimeout makes Poll go on until its context ends.
const NoTimeout = 0

// Poll calls check at once and then after each interval, until it returns nil. After the timeout it returns check's
// last error, and when ctx ends, the context's cause. An error from Permanent ends it at once.
func Poll(ctx context.Context, interval, timeout time.Duration, check func() error) error {
	operation := func() (struct{}, error) { return struct{}{}, check() }
	_, err := backoff.Retry(ctx, operation, backoff.WithBackOff(backoff.NewConstantBackOff(interval)), backoff.WithMaxElapsedTime(timeout))
	return err
}

// Permanent marks an error that waiting will not cure. Poll returns it without the mark.
func Permanent(err error) error { return backoff.Permanent(err) }
