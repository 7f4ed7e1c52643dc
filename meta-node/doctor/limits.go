package doctor

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"helioscope/platform/service"
)

// The first two are what Solr's start script asks for. Lucene maps every file of an index.
const leastFiles, leastProcesses, leastMaps = 65000, 65000, 262144

// checkLimits reads the limits of the running servers, which need not be those of a login.
func checkLimits(ctx context.Context, p *patient) []Finding {
	servers := slices.DeleteFunc(slices.Clone(p.services), func(svc service.Service) bool {
		return !slices.Contains([]string{"solr", "store", "zookeeper"}, svc.Site.Service) || svc.Site.InContainer || p.outOfReach() || p.statusOf(svc.Site.Name).PID == 0
	})
	return each(servers, func(svc service.Service) []Finding {
		output, err := p.onHost(ctx, svc.Site.Member, "limits.sh", strconv.Itoa(p.statusOf(svc.Site.Name).PID), svc.Site.Dir)
		if err != nil {
			return []Finding{unchecked(svc.Site.Name, err)}
		}
		return judgeLimits(svc.Site.Name, svc.Site.Service != "zookeeper", output)
	})
}

func judgeLimits(name string, hasIndexes bool, output string) (findings []Finding) {
	var files, processes, maps, freeKiB, sizeKiB uint64
	if _, err := fmt.Sscan(strings.ReplaceAll(output, "unlimited", "4294967295"), &files, &processes, &maps, &sizeKiB, &freeKiB); err != nil {
		return []Finding{unchecked(name, fmt.Errorf("its host answered %.100q", output))}
	}
	if files < leastFiles && hasIndexes {
		findings = append(findings, found(Warning, name, "raise the hard limit nofile of its unit or user", "it may open %d files, and Solr asks for %d", files, leastFiles))
	}
	if processes < leastProcesses && hasIndexes {
		findings = append(findings, found(Warning, name, "raise the hard limit nproc of its unit or user", "it may have %d threads, and Solr asks for %d", processes, leastProcesses))
	}
	if maps < leastMaps && hasIndexes {
		findings = append(findings, found(Warning, name, fmt.Sprint("set vm.max_map_count=", leastMaps, " in /etc/sysctl.d"), "it may map %d areas, which a large index exceeds", maps))
	}
	free := humanize.IBytes(freeKiB << 10)
	switch {
	case freeKiB < 500<<10:
		findings = append(findings, found(Failed, name, "free some space", "its disk has %s free", free))
	case freeKiB < sizeKiB/10:
		findings = append(findings, found(Warning, name, "free some space: a merge needs room for a second copy", "its disk has %s free, less than a tenth", free))
	}
	if findings == nil {
		return []Finding{fine(name, "%d open files, %d mapped areas, %s of disk free", files, maps, free)}
	}
	return findings
}
