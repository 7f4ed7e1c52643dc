package doctor

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"helioscope/platform/cluster"
)

// Beyond the first, the events of two hosts are out of order to the eye. Beyond the second, they fall outside a search of the last minutes.
const disorderingSkew, hidingSkew = time.Second, 30 * time.Second

// reading is how far a host's clock is ahead of this machine's, give or take doubt.
type reading struct{ ahead, doubt time.Duration }

// checkClocks compares each host with the meta node's, or else with this machine.
func checkClocks(ctx context.Context, p *patient) []Finding {
	if !p.HasLogins() {
		return nil
	}
	reference, referenceName := reading{}, "this machine"
	if p.meta != nil && p.meta.Remote() && p.meta != p.Cluster {
		var err error
		reference, err = (&patient{Cluster: p.meta, manager: p.manager}).readClock(ctx, p.meta.Member("rabbitmq"))
		if err != nil {
			return []Finding{unchecked(p.meta.Name, err)}
		}
		referenceName = p.meta.Name
	}
	return each(p.onHosts(), func(member cluster.Member) []Finding {
		own, err := p.readClock(ctx, member)
		if err != nil {
			return []Finding{unchecked(member.Host, err)}
		}
		return []Finding{judgeClock(member.Host, own, reference, referenceName)}
	})
}

func judgeClock(host string, own, reference reading, referenceName string) Finding {
	ahead, doubt := own.ahead-reference.ahead, own.doubt+reference.doubt
	direction := "ahead of"
	if ahead < 0 {
		direction = "behind"
	}
	const advice = "run chrony or systemd-timesyncd on both"
	detail := fmt.Sprintf("it is %s %s %s", ahead.Abs().Round(time.Millisecond), direction, referenceName)
	switch certain := ahead.Abs() - doubt; {
	case certain > hidingSkew:
		return found(Failed, host, advice, "%s", detail)
	case certain > disorderingSkew:
		return found(Warning, host, advice, "%s", detail)
	}
	return fine(host, "it is within %s of %s", (ahead.Abs() + doubt).Round(time.Millisecond), referenceName)
}

// readClock keeps the quickest of a few round trips.
func (p *patient) readClock(ctx context.Context, member cluster.Member) (best reading, _ error) {
	for attempt := range 3 {
		sent := time.Now()
		output, err := p.onHost(ctx, member, "clock.sh")
		half := time.Since(sent) / 2
		if err != nil {
			return best, err
		}
		nanoseconds, err := strconv.ParseInt(strings.TrimSpace(output), 10, 64)
		if err != nil {
			return best, fmt.Errorf("date answered %.50q", output)
		}
		if attempt == 0 || half < best.doubt {
			best = reading{ahead: time.Unix(0, nanoseconds).Sub(sent.Add(half)), doubt: half}
		}
	}
	return best, nil
}
