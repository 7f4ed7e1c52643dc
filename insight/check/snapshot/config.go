package snapshot

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

const configFile = "solrconfig.xml"

// Config is the part of solrconfig.xml that is checked, with its properties and its overlay applied.
type Config struct {
	HardCommit, SoftCommit AutoCommit
	// OpenSearcher is true if an automatic hard commit opens a searcher.
	OpenSearcher bool
	UpdateLog    bool
	// FilterCache is the zero Cache if there is none.
	FilterCache Cache
	// Schemaless is true if updates add unknown fields to the schema.
	Schemaless bool
	// MayFollow is true if the replication handler has a follower's section, which may be disabled.
	MayFollow bool
	// Extracts is true if it has a handler that extracts the text of PDFs and the like.
	Extracts bool
	// Words are all those in the settings of the handlers and the search components. A field among them may be in use.
	Words map[string]bool

	// The Config API leaves these two out, so they need the file itself.
	MaxWarmingSearchers Fact[int64]
	// CommitsBySize is true if a hard commit follows when the update log reaches a size.
	CommitsBySize Fact[bool]
}

// AutoCommit says when Solr commits by itself. A limit that is not set is 0.
type AutoCommit struct {
	MaxTime time.Duration
	MaxDocs int64
}

// IsSet tells whether it has any limit.
func (a AutoCommit) IsSet() bool { return a != AutoCommit{} }

func autoCommit(maxMillis, maxDocs int64) AutoCommit {
	return AutoCommit{time.Duration(max(maxMillis, 0)) * time.Millisecond, max(maxDocs, 0)}
}

// Cache has a cache's limits. MaxRAMMB is 0 if it is not set, and overrides Size if it is.
type Cache struct{ Size, MaxRAMMB int64 }

// defaultCacheSize is that of a cache which is declared with no size.
const defaultCacheSize = 1024

// number is a JSON number, which the Config API writes as a string where it came from an attribute.
type number int64

func (n *number) UnmarshalJSON(text []byte) error {
	value, _ := strconv.ParseFloat(strings.Trim(string(text), `"`), 64) // Solr would not have loaded anything but a number.
	*n = number(value)
	return nil
}

// configReply is the Config API's reply. A plug-in's settings have no fixed shape.
type configReply struct {
	UpdateHandler struct {
		AutoCommit, AutoSoftCommit struct {
			MaxTime, MaxDocs number
			OpenSearcher     flag
		}
	}
	Query struct {
		FilterCache *struct{ Size, MaxRAMMB *number }
	}
	UpdateLog       json.RawMessage `json:"updateHandlerupdateLog"`
	RequestHandler  map[string]any
	SearchComponent any
	InitParams      any
	UpdateProcessor map[string]any
	Chains          any `json:"updateRequestProcessorChain"`
}

func (r *configReply) config() Config {
	hard, soft := r.UpdateHandler.AutoCommit, r.UpdateHandler.AutoSoftCommit
	config := Config{
		HardCommit: autoCommit(int64(hard.MaxTime), int64(hard.MaxDocs)), SoftCommit: autoCommit(int64(soft.MaxTime), int64(soft.MaxDocs)),
		OpenSearcher: bool(hard.OpenSearcher), UpdateLog: r.UpdateLog != nil, Words: map[string]bool{},
	}
	cache := r.Query.FilterCache
	if cache != nil {
		config.FilterCache.Size = defaultCacheSize
		if cache.Size != nil {
			config.FilterCache.Size = int64(*cache.Size)
		}
		if cache.MaxRAMMB != nil {
			config.FilterCache.MaxRAMMB = max(int64(*cache.MaxRAMMB), 0)
		}
	}
	replication, _ := r.RequestHandler["/replication"].(map[string]any)
	config.MayFollow = replication["follower"] != nil || replication["slave"] != nil
	updates := updateChains{classes: map[string]string{}}
	walkJSON("", []any{r.RequestHandler, r.SearchComponent, r.InitParams}, func(key, value string) {
		config.noteSetting(key, value)
		updates.noteSetting(key, value)
	})
	for name, processor := range r.UpdateProcessor {
		settings, _ := processor.(map[string]any)
		updates.classes[name], _ = settings["class"].(string)
	}
	chains, isList := r.Chains.([]any)
	if !isList {
		chains = []any{r.Chains}
	}
	for _, chain := range chains {
		settings, _ := chain.(map[string]any)
		var c updateChain
		c.name, _ = settings["name"].(string)
		walkJSON("", settings, c.noteSetting)
		updates.chains = append(updates.chains, c)
	}
	config.Schemaless = updates.addFields()
	return config
}

// walkJSON visits each string and each boolean in a value, with the key that it is under.
func walkJSON(key string, value any, visit func(key, value string)) {
	switch value := value.(type) {
	case string:
		visit(key, value)
	case bool:
		visit(key, strconv.FormatBool(value))
	case []any:
		for _, item := range value {
			walkJSON(key, item, visit)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			walkJSON(name, value[name], visit)
		}
	}
}

// noteSetting takes one setting of a handler or a search component.
func (c *Config) noteSetting(key, value string) {
	c.Extracts = c.Extracts || key == "class" && strings.HasSuffix(value, "ExtractingRequestHandler")
	// The list of fields to return needs no index.
	if key == "fl" {
		return
	}
	for word := range words(key + " " + value) {
		c.Words[word] = true
	}
}

// updateChains is what decides whether an index is schemaless.
type updateChains struct {
	chains []updateChain
	// classes has the class of each processor that is declared outside a chain, by its name.
	classes map[string]string
	// requested names the chains that a handler's settings ask for.
	requested []string
}

type updateChain struct {
	name      string
	isDefault bool
	// processors has the names of some, and the classes of the others.
	processors []string
}

func (u *updateChains) noteSetting(key, value string) {
	if key == "update.chain" {
		u.requested = append(u.requested, value)
	}
}

func (c *updateChain) noteSetting(key, value string) {
	switch key {
	case "default":
		c.isDefault = c.isDefault || isTrue(value)
	case "class", "processor", "post-processor":
		c.processors = append(c.processors, strings.Split(value, ",")...)
	}
}

func (u *updateChains) addFields() bool {
	const class = "AddSchemaFieldsUpdateProcessorFactory"
	for _, chain := range u.chains {
		if !chain.isDefault && !slices.Contains(u.requested, chain.name) {
			continue
		}
		for _, processor := range chain.processors {
			processor = strings.TrimSpace(processor)
			if strings.HasSuffix(processor, class) || strings.HasSuffix(u.classes[processor], class) {
				return true
			}
		}
	}
	return false
}
