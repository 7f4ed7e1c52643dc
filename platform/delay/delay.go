// Package delay sleeps and polls in a way that Ctrl-C and deadlines can end.
package delay

import (
	"context"
	"time"
)

// For sleeps, and is false if ctx has ended.
func For(ctx context.Context, length time.Duration) bool {
	if length > 0 {
		select {
		case <-time.After(length):
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}
