package fleet

import (
	"slices"

	"helioscope/platform/solrapi"
)

// AllHealthy tells whether every collection that ListCollections returned is healthy.
func AllHealthy(collections []CollectionSummary) bool {
	return !slices.ContainsFunc(collections, func(c CollectionSummary) bool { return c.Health != solrapi.Healthy })
}

// AllHealthyOnNodes tells whether every collection that Health returned is healthy.
func AllHealthyOnNodes(collections []solrapi.CollectionHealth) bool {
	return !slices.ContainsFunc(collections, func(c solrapi.CollectionHealth) bool { return c.Health != solrapi.Healthy })
}
