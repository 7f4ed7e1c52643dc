package logstash

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/service"
)

// assets are laid out as in the member's folder.
//
//go:embed config pipelines ruby
var assets embed.FS

//go:embed pipelines/deliver.conf.tmpl
var deliverTemplate string

// A part is a slice of an AMQP message: one Logstash event that carries up to 1 MiB of records. See ruby/split_message.rb.
const (
	// workersPerIndexer is how many requests an indexer reads at once.
	workersPerIndexer = 2
	// maxPartsInFlight is shared among the workers, so that up to eight indexers need no more heap than one.
	maxPartsInFlight = 16
)

// templateData has no secrets: pipelines read those from the environment, where they also need no quoting.
type templateData struct {
	Site                           service.Site
	BrokerPort                     string
	Queues                         []rabbitmq.Queue
	RetriedStatuses                []string
	SiteFilters, SiteInputs        []siteFile
	Collectd, HasTypesDB, HasXPack bool
	Indexers                       []indexer
	Workers, PartsPerRequest       int
	// HasConditions is true if one of the site's filters has an if. A condition that throws loses the rest of its batch,
	// so only then is a spare copy of each event worth its cost. See ruby/keep_spare.rb.
	HasConditions bool
	// OneByOne is set while deliver.conf.tmpl is rendered as the pipeline one-by-one.
	OneByOne bool
}

// indexer is how a pipeline names one of the indexers.
type indexer struct {
	Number int
	// Suffix ends the id of its output, and Variable names the environment variable with its address.
	Suffix, Variable string
}

func indexerAt(index int) indexer {
	if index == 0 {
		return indexer{Number: 1, Variable: "HELIO_INGEST_URL"}
	}
	number := index + 1
	return indexer{number, fmt.Sprint("-", number), fmt.Sprint("HELIO_INGEST_URL_", number)}
}

func renderFiles(site service.Site, options Options, brokerPort string) ([]service.File, error) {
	files, err := collectdFiles(site, options)
	if err != nil {
		return nil, err
	}
	filters, err := readSiteFiles(options.SiteDir, "filters", unwrapFilters)
	if err != nil {
		return nil, err
	}
	inputs, err := readSiteFiles(options.SiteDir, "inputs", checkInputs)
	if err != nil {
		return nil, err
	}
	// The OSS distribution has no x-pack, and refuses to start with an xpack setting. Elastic's container image has it.
	_, xPackErr := os.Stat(filepath.Join(options.Home, "x-pack"))
	workers := workersPerIndexer * len(options.IngestURLs)
	data := templateData{
		Site:            site,
		BrokerPort:      brokerPort,
		Queues:          rabbitmq.Queues,
		SiteFilters:     filters,
		SiteInputs:      inputs,
		Collectd:        options.CollectdAuthFile != "",
		HasTypesDB:      slices.ContainsFunc(files, func(file service.File) bool { return file.Name == typesFile }),
		HasXPack:        xPackErr == nil || site.InContainer,
		Workers:         workers,
		PartsPerRequest: max(1, maxPartsInFlight/workers),
		HasConditions:   slices.ContainsFunc(filters, siteFile.hasCondition),
	}
	for i := range options.IngestURLs {
		data.Indexers = append(data.Indexers, indexerAt(i))
	}
	for status := 300; status < 600; status++ {
		data.RetriedStatuses = append(data.RetriedStatuses, strconv.Itoa(status))
	}
	return append(files, renderAssets(data)...), nil
}

func renderAssets(data templateData) (files []service.File) {
	// Reading embedded files cannot fail.
	_ = fs.WalkDir(assets, ".", func(path string, entry fs.DirEntry, _ error) error {
		name, isTemplate := strings.CutSuffix(path, ".tmpl")
		if entry.IsDir() || name == "pipelines/collectd.conf" && !data.Collectd {
			return nil
		}
		content, _ := assets.ReadFile(path)
		if isTemplate {
			content = service.Render(string(content), data)
		}
		// A pipeline includes the site's own files, which may have passwords.
		files = append(files, service.File{Name: name, Content: content, Secret: strings.HasPrefix(name, "pipelines/")})
		return nil
	})
	// The pipeline one-by-one has one worker, and so one indexer.
	data.OneByOne = true
	data.Indexers = data.Indexers[:1]
	return append(files, service.File{Name: "pipelines/one-by-one.conf", Content: service.Render(deliverTemplate, data), Secret: true})
}
