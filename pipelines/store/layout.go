package store

import (
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"
	"time"

	"helioscope/platform/solrapi"
	"helioscope/platform/timerange"
)

// Format is the version of the store's schemas and layout. It is the end of each configset's name.
const Format = 1

// Family is a set of collections with one schema.
type Family string

// The families. Logs and Metrics are also the names of the aliases that span their collections.
const (
	Logs     Family = "logs"
	Metrics  Family = "metrics"
	ledger   Family = "ledger"
	rejected Family = "rejected"
)

const (
	ledgerCollection   = "helio_ledger"
	rejectedCollection = "helio_rejected"
	dayLayout          = "20060102"
	day                = 24 * time.Hour
)

//go:embed configsets/*.xml
var configSets embed.FS

func (f Family) configSet() string { return fmt.Sprintf("helio_%s_v%d", f, Format) }

func (f Family) configFiles() fs.FS {
	read := func(name string) string {
		content, _ := configSets.ReadFile("configsets/" + name + ".xml")
		return string(content)
	}
	schema := strings.Replace(read(string(f)), "  <!-- types.xml -->\n", read("types"), 1)
	return fstest.MapFS{"solrconfig.xml": {Data: []byte(read("solrconfig"))}, "schema.xml": {Data: []byte(schema)}}
}

// Partition is one collection of the store.
type Partition struct {
	Family Family
	// Day is the UTC day of its events or, for an import, of the import. The overflow, the ledger and the rejects have none.
	Day    time.Time
	Import bool
	// Generation is above 0 for a partition that takes the writes of a damaged one.
	Generation int
}

// IsOverflow tells whether this is the partition for times outside the window.
func (p Partition) IsOverflow() bool {
	return p.Day.IsZero() && (p.Family == Logs || p.Family == Metrics)
}

// isFresh tells whether retention has to spare it: a day from today on, or an import within a day of its making.
func (p Partition) isFresh(now time.Time) bool {
	if p.Import {
		return !p.Day.Before(dayOf(now).Add(-day))
	}
	return !p.Day.Before(dayOf(now))
}

// Name is the collection's name.
func (p Partition) Name() string { return withGeneration(p.firstName(), p.Generation) }

func withGeneration(name string, generation int) string {
	if generation == 0 {
		return name
	}
	return fmt.Sprintf("%s_%d", name, generation)
}

// firstName is the name of the partition's first generation.
func (p Partition) firstName() string {
	switch {
	case p.Family == ledger:
		return ledgerCollection
	case p.Family == rejected:
		return rejectedCollection
	case p.IsOverflow():
		return string(p.Family) + "_overflow"
	case p.Import:
		return string(p.Family) + "_import_" + p.Day.Format(dayLayout)
	}
	return string(p.Family) + "_" + p.Day.Format(dayLayout)
}

func namesOf(partitions []Partition) []string {
	names := make([]string, len(partitions))
	for i, partition := range partitions {
		names[i] = partition.Name()
	}
	return names
}

// isDated tells whether the partition is the one of its day. The events of any other can overlap with a second partition's.
func (p Partition) isDated() bool { return !p.Import && !p.IsOverflow() && p.Generation == 0 }

// mayHold tells whether the partition can have events in a range of time.
func (p Partition) mayHold(span timerange.Range) bool {
	if p.Import || p.IsOverflow() {
		return true
	}
	return (span.Until.IsZero() || !p.Day.After(span.Until)) && (span.Since.IsZero() || p.Day.Add(day).After(span.Since))
}

func dayOf(at time.Time) time.Time { return at.UTC().Truncate(day) }

var (
	partitionName = regexp.MustCompile(`^(logs|metrics)_(?:overflow|(import_)?(\d{8}))(?:_(\d+))?$`)
	configSetName = regexp.MustCompile(`^helio_(?:logs|metrics|ledger|rejected)_v(\d+)$`)
)

// Owns tells the store's collections from any others that an external SolrCloud has.
func Owns(collection solrapi.Collection) bool {
	return configSetName.MatchString(collection.ConfigName)
}

// layout is what the store holds at one moment.
type layout struct {
	solrapi.State
}

// checkFormat refuses a store that a later helio has written.
func (l layout) checkFormat() error {
	for name, collection := range l.Collections {
		match := configSetName.FindStringSubmatch(collection.ConfigName)
		if match != nil {
			version, _ := strconv.Atoi(match[1])
			if version > Format {
				return fmt.Errorf("the store's collection %s has format %d and this helio reads up to %d; upgrade helio", name, version, Format)
			}
		}
	}
	return nil
}

// partitions lists a family's collections, oldest first. A collection with another configset is not ours,
// whatever its name.
func (l layout) partitions(family Family) []Partition {
	var found []Partition
	for name, collection := range l.Collections {
		match := partitionName.FindStringSubmatch(name)
		if match == nil || collection.ConfigName != family.configSet() {
			continue
		}
		date, _ := time.Parse(dayLayout, match[3])
		generation, _ := strconv.Atoi(match[4])
		partition := Partition{Family: family, Day: date, Import: match[2] != "", Generation: generation}
		if partition.Name() == name {
			found = append(found, partition)
		}
	}
	slices.SortFunc(found, oldestFirst)
	return found
}

func oldestFirst(a, b Partition) int {
	order := a.Day.Compare(b.Day)
	if order != 0 {
		return order
	}
	return strings.Compare(a.Name(), b.Name())
}

// inAlias lists the collections of a family's alias. A collection joins it when it is ready, before its first write.
func (l layout) inAlias(family Family) []string {
	return strings.FieldsFunc(l.Aliases[string(family)], func(r rune) bool { return r == ',' })
}

func (l layout) isOpen(p Partition) bool {
	return slices.Contains(l.inAlias(p.Family), p.Name()) && !IsSetAside(l.Collections[p.Name()])
}

// route chooses the partition of a live event or a sample by the producer's time, so that a redelivery overwrites.
// The window is from the oldest day that is kept to tomorrow. A day that exists is used even outside it.
func (l layout) route(family Family, at, now time.Time, retentionDays int) Partition {
	dated := Partition{Family: family, Day: dayOf(at)}
	today := dayOf(now)
	inWindow := !dated.Day.Before(today.AddDate(0, 0, -retentionDays)) && !dated.Day.After(today.Add(day))
	if inWindow || l.isOpen(dated) && !l.isOutOfUse(dated.Name()) {
		return dated
	}
	return Partition{Family: family}
}
