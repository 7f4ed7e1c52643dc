package delay

import (
	"context"
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"
)

func TestPoll(t *testing.T) {
	for name, c := range map[string]struct {
		timeout   time.Duration
		third     error
		want      error
		wantCalls int
	}{
		"ends at the first success":     {time.Minute, nil, nil, 3},
		"ends at a permanent error":     {time.Minute, Permanent(io.ErrClosedPipe), io.ErrClosedPipe, 3},
		"gives the last error when due": {25 * time.Second, io.ErrShortWrite, io.ErrShortWrite, 3},
		"ends with its context":         {NoTimeout, io.EOF, context.DeadlineExceeded, 360},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Hour-time.Second)
			defer cancel()
			calls := 0
			err := Poll(ctx, 10*time.Second, c.timeout, func() error {
				calls++
				if calls == 3 {
					return c.third
				}
				return io.EOF
			})
			if !errors.Is(err, c.want) || calls != c.wantCalls {
				t.Errorf("%s: got %v after %d calls, want %v after %d", name, err, calls, c.want, c.wantCalls)
			}
		})
	}
}
