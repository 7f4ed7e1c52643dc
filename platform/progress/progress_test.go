package progress

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestDuringShowsSignsOfLife(t *testing.T) {
	for result, want := range map[error]string{nil: "x ...\nx ... 15s so far\nx: done in 20s\n", io.EOF: "x ...\nx ... 15s so far\n"} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			err := New(&out).During("x", func() error {
				time.Sleep(20 * time.Second)
				return result
			})
			if !errors.Is(err, result) || out.String() != want {
				t.Errorf("got %q, %v", out.String(), err)
			}
		})
	}
}
