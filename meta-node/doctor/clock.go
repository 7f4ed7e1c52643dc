package doctor

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/parallel"
)

const (
	// warningSkew is enough to show the events of two hosts visibly out of order.
	warningSkew = time.Second
	// failingSkew is enough to put a host's events outside a search of the last minutes.
	failingSkew = 30 * time.Second
)

// clockOffset is how far a host's clock is ahead of this machine's. The margin of error is half the round trip.
type clockOffset struct{ ahead, margin time.Duration }

// checkClocks compares each host's clock with the meta node's, or with this machine's if the meta node has no host of its own.
func checkClocks(ctx context.Context, e *exam) []Finding {
	if !e.Has(cluster.SSHAccess) {
		return nil
	}
	var reference clockOffset
	referenceName := "this machine"
	if e.meta != nil && e.meta != e.Cluster && e.meta.Has(cluster.OwnHosts) {
		referenceName = e.meta.Name
		metaExam := &exam{Cluster: e.meta, manager: e.manager}
		var err error
		reference, err = metaExam.readClock(ctx, e.meta.Member("rabbitmq"))
		if err != nil {
			return []Finding{unchecked(referenceName, err)}
		}
	}
	return parallel.Map(e.reachableHosts(), func(member cluster.Member) Finding {
		own, err := e.readClock(ctx, member)
		if err != nil {
			return unchecked(member.Host, err)
		}
		return judgeClock(member.Host, own, reference, referenceName)
	})
}

// judgeClock blames a clock only for the skew that the margins of error cannot explain.
func judgeClock(host string, own, reference clockOffset, referenceName string) Finding {
	skew := (own.ahead - reference.ahead).Abs()
	margin := own.margin + reference.margin
	if skew-margin <= warningSkew {
		return passed(host, "it is within %s of %s", (skew + margin).Round(time.Millisecond), referenceName)
	}
	result := Warning
	if skew-margin > failingSkew {
		result = Failed
	}
	direction := "ahead of"
	if own.ahead < reference.ahead {
		direction = "behind"
	}
	return newFinding(result, host, "run chrony or systemd-timesyncd on both",
		"it is %s %s %s", skew.Round(time.Millisecond), direction, referenceName)
}

// readClock asks a few times, and keeps the answer with the quickest round trip.
func (e *exam) readClock(ctx context.Context, member cluster.Member) (best clockOffset, _ error) {
	for attempt := range 3 {
		sent := time.Now()
		output, err := e.runScript(ctx, member, "clock.sh")
		margin := time.Since(sent) / 2
		if err != nil {
			return best, err
		}
		nanoseconds, err := strconv.ParseInt(strings.TrimSpace(output), 10, 64)
		if err != nil {
			return best, fmt.Errorf("date answered %.50q", output)
		}
		if attempt == 0 || margin < best.margin {
			best = clockOffset{time.Unix(0, nanoseconds).Sub(sent) - margin, margin}
		}
	}
	return best, nil
}
