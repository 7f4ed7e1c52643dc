package delay

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheContextEndsASleep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		for _, step := range []struct {
			length, elapsed time.Duration
			whole           bool
		}{{-time.Second, 0, true}, {time.Second, time.Second, true}, {time.Hour, time.Minute, false}, {0, time.Minute, false}} {
			whole := For(ctx, step.length)
			if whole != step.whole || time.Since(began) != step.elapsed {
				t.Errorf("For(%s) = %t at %s, want %t at %s", step.length, whole, time.Since(began), step.whole, step.elapsed)
			}
		}
	})
}
