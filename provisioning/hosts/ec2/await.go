package ec2

import (
	"context"
	"errors"
	"fmt"
	"time"

	"helioscope/platform/delay"
)

const (
	pollInterval = 5 * time.Second
	// visibilityTimeout is how long EC2, which is eventually consistent, may take to show a resource that it has made.
	visibilityTimeout = 2 * time.Minute
	// stateTimeout is how long an instance may take to start or to terminate.
	stateTimeout = 15 * time.Minute
	// bootTimeout is how long a running instance may take to show its host keys, and then to accept a login.
	bootTimeout = 5 * time.Minute
)

// retryable marks an error that may go away with time.
type retryable struct{ error }

func retryablef(format string, args ...any) error { return retryable{fmt.Errorf(format, args...)} }

// retryIfNotFound marks the errors that EC2 gives about a new resource until all of its servers know that.
func retryIfNotFound(err error) error {
	if hasCode(err, "InvalidGroup.NotFound", "InvalidKeyPair.NotFound", "InvalidInstanceID.NotFound") {
		return retryable{err}
	}
	return err
}

// await repeats a step for as long as its error is retryable. After the timeout it returns the last error, without the mark.
func await(ctx context.Context, timeout time.Duration, step func() error) error {
	return delay.Poll(ctx, pollInterval, timeout, func() error {
		err := step()
		marked, isRetryable := errors.AsType[retryable](err)
		if isRetryable {
			return marked.error
		}
		return delay.Permanent(err)
	})
}
