package timerange

import (
	"testing"
	"time"
)

func TestARangeGrowsToIncludeTimesInAnyOrder(t *testing.T) {
	var seen Range
	for _, second := range []int64{5, 9, 2, 7} {
		seen.Include(time.Unix(second, 0))
	}
	if seen.Since.Unix() != 2 || seen.Until.Unix() != 9 {
		t.Errorf("got %v", seen)
	}
}
