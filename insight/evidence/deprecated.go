package evidence

import "helioscope/pipelines/enrich"

// Action is an entry of the audit log.
//
// Deprecated: use enrich.Action.
const Action = enrich.Action
