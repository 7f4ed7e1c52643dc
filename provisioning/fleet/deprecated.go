package fleet

import "helioscope/platform/monitored"

// ScrapeTarget is going away.
//
// Deprecated: use monitored.Target.
type ScrapeTarget = monitored.Target
