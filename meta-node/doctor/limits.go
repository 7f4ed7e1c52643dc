package doctor

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"helioscope/platform/cluster"
	"helioscope/platform/parallel"
	"helioscope/platform/service"
)

const (
	// Solr's start script asks for this many open files and processes.
	minFiles, minProcesses = 65000, 65000
	// minMaps is high because Lucene maps every file of an index into memory.
	minMaps    = 262144
	minFreeKiB = 500 << 10
)

// checkLimits reads the limits of the running servers, which need not be those of a login.
func checkLimits(ctx context.Context, e *exam) []Finding {
	if !e.Has(cluster.ProcessControl) {
		return nil
	}
	return slices.Concat(parallel.Map(e.services, func(svc service.Service) []Finding {
		site := svc.Site
		pid := e.statusOf(site.Name).PID
		hasIndexes := site.Service == "solr" || site.Service == "store"
		if pid == 0 || !hasIndexes && site.Service != "zookeeper" {
			return nil
		}
		output, err := e.runScript(ctx, site.Member, "limits.sh", strconv.Itoa(pid), site.Dir)
		if err != nil {
			return []Finding{unchecked(site.Name, err)}
		}
		return judgeLimits(site.Name, hasIndexes, output)
	})...)
}

// judgeLimits reads the output of limits.sh. For a server without indexes, only the free disk space matters.
func judgeLimits(name string, hasIndexes bool, output string) (problems []Finding) {
	var files, processes, maps, sizeKiB, freeKiB uint64
	numbers := strings.ReplaceAll(output, "unlimited", "4294967295")
	if _, err := fmt.Sscan(numbers, &files, &processes, &maps, &sizeKiB, &freeKiB); err != nil {
		return []Finding{unchecked(name, fmt.Errorf("its host answered %.100q", output))}
	}
	if hasIndexes && files < minFiles {
		problems = append(problems, newFinding(Warning, name, "raise the hard limit nofile of its unit or user",
			"it may open %d files, and Solr asks for %d", files, minFiles))
	}
	if hasIndexes && processes < minProcesses {
		problems = append(problems, newFinding(Warning, name, "raise the hard limit nproc of its unit or user",
			"it may have %d threads, and Solr asks for %d", processes, minProcesses))
	}
	if hasIndexes && maps < minMaps {
		problems = append(problems, newFinding(Warning, name, fmt.Sprintf("set vm.max_map_count=%d in /etc/sysctl.d", minMaps),
			"it may map %d areas, which a large index exceeds", maps))
	}
	free := humanize.IBytes(freeKiB << 10)
	switch {
	case freeKiB < minFreeKiB:
		problems = append(problems, newFinding(Failed, name, "free some space", "its disk has %s free", free))
	case freeKiB < sizeKiB/10:
		problems = append(problems, newFinding(Warning, name, "free some space: a merge needs room for a second copy",
			"its disk has %s free, less than a tenth", free))
	}
	return orPassed(problems, name, "%d open files, %d mapped areas, %s of disk free", files, maps, free)
}
