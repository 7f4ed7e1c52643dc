package store

import (
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"testing/fstest"

	"helioscope/platform/solrapi"
)

// Format is the version of the store's schemas and layout. It is the end of each configset's name.
const Format = 1

// Family is a set of collections with one schema.
type Family string

// The families. Logs and Metrics are also the names of the aliases that span their collections.
const (
	Logs     Family = "logs"
	Metrics  Family = "metrics"
	Ledger   Family = "ledger"
	Rejected Family = "rejected"
)

// The ledger and the rejects have one collection each, and no alias.
const (
	LedgerCollection   = "helio_ledger"
	RejectedCollection = "helio_rejected"
)

// SlotField has an event's time, rounded down to SlotLength, and its level. Histograms count its values.
const SlotField = "slot"

// InternalFields are in the schemas for the store's own use, and say nothing of an event.
var InternalFields = []string{"_version_", "extra_pairs", "received", SlotField}

//go:embed configsets/*.xml
var configSets embed.FS

var configSetName = regexp.MustCompile(`^helio_(?:logs|metrics|ledger|rejected)_v(\d+)$`)

// Owns tells the store's collections from any others that an external SolrCloud has.
func Owns(collection solrapi.Collection) bool {
	return configSetName.MatchString(collection.ConfigName)
}

func (f Family) configSet() string { return fmt.Sprintf("helio_%s_v%d", f, Format) }

func (f Family) configFiles() fs.FS {
	read := func(name string) string {
		content, _ := configSets.ReadFile("configsets/" + name + ".xml")
		return string(content)
	}
	schema := strings.Replace(read(string(f)), "  <!-- types.xml -->\n", read("types"), 1)
	return fstest.MapFS{"solrconfig.xml": {Data: []byte(read("solrconfig"))}, "schema.xml": {Data: []byte(schema)}}
}
