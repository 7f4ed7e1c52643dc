package snapshot

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// overlay is configoverlay.json, in which the Config API keeps its changes to solrconfig.xml.
type overlay struct {
	// Props are nested as the elements that they override.
	Props     map[string]any
	UserProps map[string]any
}

// setting is a value of the overlay, or else the file's.
func (o overlay) setting(inFile string, path ...string) string {
	var value any = o.Props
	for _, name := range path {
		object, _ := value.(map[string]any)
		value = object[name]
	}
	return cmp.Or(scalarText(value), inFile)
}

func scalarText(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case bool:
		return strconv.FormatBool(value)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return ""
}

// configOfFile reads solrconfig.xml as Solr would, with Solr's defaults for what it leaves out.
func configOfFile(root *element, changes overlay) (Config, error) {
	if root.name != "config" {
		return Config{}, faultf("%s must be a <config> element, and is <%.40s>", configFile, root.name)
	}
	var s settings
	text := func(path ...string) string { return changes.setting(root.find(path...).value(), path...) }
	commit := func(name string) AutoCommit {
		maxTime := s.number(name+"'s maxTime", text("updateHandler", name, "maxTime"), 0)
		return autoCommit(maxTime, s.number(name+"'s maxDocs", text("updateHandler", name, "maxDocs"), 0))
	}
	config := Config{
		HardCommit: commit("autoCommit"), SoftCommit: commit("autoSoftCommit"),
		OpenSearcher: s.flag(text("updateHandler", "autoCommit", "openSearcher"), true),
		UpdateLog:    root.find("updateHandler", "updateLog").isEnabled(),
		Words:        map[string]bool{},
	}
	config.addFileOnlySettings(root)
	cache := root.find("query", "filterCache")
	if cache.isEnabled() {
		limit := func(name string, fallback int64) int64 {
			return s.number("filterCache's "+name, changes.setting(cache.attribute(name), "query", "filterCache", name), fallback)
		}
		config.FilterCache = Cache{Size: limit("size", defaultCacheSize), MaxRAMMB: max(limit("maxRamMB", 0), 0)}
	}
	updates := updateChains{classes: map[string]string{}}
	for _, plugin := range slices.Concat(root.all("requestHandler"), root.all("searchComponent"), root.all("initParams")) {
		plugin.walk("", config.noteSetting)
		plugin.walk("", updates.noteSetting)
	}
	for _, processor := range root.all("updateProcessor") {
		updates.classes[processor.attribute("name")] = processor.attribute("class")
	}
	for _, declared := range root.all("updateRequestProcessorChain") {
		chain := updateChain{name: declared.attribute("name")}
		declared.walk("", chain.noteSetting)
		updates.chains = append(updates.chains, chain)
	}
	config.Schemaless = updates.addFields()
	return config, s.failure
}

func (c *Config) addFileOnlySettings(root *element) {
	var warming, size settings
	limit := warming.number("maxWarmingSearchers", root.find("query", "maxWarmingSearchers").value(), 1)
	c.MaxWarmingSearchers = factOf(limit, warming.failure)
	maxSize := root.find("updateHandler", "autoCommit", "maxSize").value()
	isSet := size.isKnown(maxSize) && !strings.HasPrefix(maxSize, "-")
	c.CommitsBySize = factOf(isSet, size.failure)
}

// schemaFiles are the names under which Solr looks for the schema, in order. A core can have its own name for schema.xml.
func schemaFiles(root *element, properties map[string]string) []string {
	classic := cmp.Or(properties["schema"], "schema.xml")
	factory := root.find("schemaFactory")
	if strings.HasSuffix(factory.attribute("class"), "ClassicIndexSchemaFactory") {
		return []string{classic}
	}
	names := []string{"managed-schema.xml", "managed-schema", classic}
	for _, setting := range factory.all("str") {
		if setting.attribute("name") == "managedSchemaResourceName" {
			names = slices.Insert(names, 0, setting.text)
		}
	}
	return names
}
