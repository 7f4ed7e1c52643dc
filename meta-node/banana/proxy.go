package banana

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"helioscope/pipelines/store"
	"helioscope/platform/httpapi"
	"helioscope/platform/solrapi"
	"helioscope/platform/timerange"
)

const (
	maxRows       = 100_000
	maxReplyBytes = 64 << 20
	timeField     = "event_timestamp"
)

var (
	anything   = regexp.MustCompile(``)
	boolean    = regexp.MustCompile(`^(true|false)$`)
	number     = regexp.MustCompile(`^\d{1,6}$`)
	fieldName  = regexp.MustCompile(`^\w+$`)
	fieldNames = regexp.MustCompile(`^[\w, ]*$`)
	dateMath   = regexp.MustCompile(`^[\w:./+-]+$`)

	stoppedEarly = regexp.MustCompile(`[^\\]"partialResults"[:>]true`)

	// allowedParams are those that Banana's panels send. Others, such as shards, qt and stream.file, would let a
	// query reach other hosts, handlers and files.
	allowedParams = map[string]*regexp.Regexp{
		"q": anything, "fq": anything, "wt": regexp.MustCompile(`^(json|xml|csv)$`), "omitHeader": boolean,
		"rows": number, "start": number, "sort": fieldNames, "fl": fieldNames,
		"facet": boolean, "facet.field": fieldName, "facet.limit": number, "facet.missing": boolean, "facet.sort": fieldName,
		"facet.range": fieldName, "facet.range.start": dateMath, "facet.range.end": dateMath, "facet.range.gap": dateMath,
		"stats": boolean, "stats.field": fieldName, "stats.facet": fieldName,
		"group": boolean, "group.field": fieldName, "group.limit": number,
		// Our patch of the histogram panel adds this one.
		"chart": boolean,
	}

	// innerFields serve the store, and say nothing of an event.
	innerFields = []string{"_version_", "extra_pairs", "received", "slot"}

	searchedFields = map[store.Family]string{store.Logs: "message stack extra", store.Metrics: "host plugin type"}
)

// proxy passes the calls that Banana makes to the store, and no others.
type proxy struct {
	store *store.Store
}

func (p proxy) register(mux *http.ServeMux) {
	for family := range searchedFields {
		mux.HandleFunc("GET /solr/"+string(family)+"/select", func(w http.ResponseWriter, r *http.Request) {
			params, err := selectParams(family, r.URL.RawQuery)
			switch {
			case err != nil:
				fail(w, http.StatusBadRequest, err)
			case params.Get("wt") == "csv":
				p.exportCSV(w, r, family, params)
			case params.Get("chart") == "true":
				p.plotValues(w, r, family, params)
			default:
				p.forward(w, r, family, params)
			}
		})
		mux.HandleFunc("GET /solr/"+string(family)+"/admin/luke", func(w http.ResponseWriter, r *http.Request) {
			p.listFields(w, r, family)
		})
	}
	// Banana's list of collections is the list of cores. Here it is the two aliases.
	mux.HandleFunc("GET /solr/admin/cores", func(w http.ResponseWriter, _ *http.Request) {
		status := map[store.Family]any{}
		for family := range searchedFields {
			status[family] = map[string]store.Family{"name": family}
		}
		httpapi.Reply(w, http.StatusOK, map[string]any{"status": status})
	})
	mux.HandleFunc("GET /solr/", func(w http.ResponseWriter, _ *http.Request) {
		fail(w, http.StatusForbidden, errors.New("only searches of the collections logs and metrics are allowed here"))
	})
}

func selectParams(family store.Family, rawQuery string) (url.Values, error) {
	params, err := url.ParseQuery(strings.ReplaceAll(rawQuery, ";", "%3B"))
	if err != nil {
		return nil, err
	}
	for name, values := range params {
		for _, value := range values {
			allowed := allowedParams[name]
			if allowed == nil || !allowed.MatchString(value) {
				return nil, fmt.Errorf("the parameter %.40s=%.40s is not allowed here", name, value)
			}
		}
	}
	for _, name := range []string{"rows", "start", "group.limit"} {
		rows, _ := strconv.Atoi(params.Get(name))
		if rows > maxRows {
			return nil, fmt.Errorf("%s can be at most %d", name, maxRows)
		}
	}
	// The standard parser would run {!xcjf zkHost=...} and the like. edismax takes them as text.
	for i, filter := range params["fq"] {
		name := "filter" + strconv.Itoa(i)
		params.Set(name, filter)
		params["fq"][i] = "{!edismax v=$" + name + "}"
	}
	for name, value := range map[string]string{
		"defType": "edismax", "qf": searchedFields[family], "uf": "* -_query_ -_val_", "q.op": "AND", "q.alt": "*:*", "sow": "true",
		// The header says whether the answer is whole.
		"expandMacros": "false", "omitHeader": "false",
	} {
		params.Set(name, value)
	}
	return params, nil
}

// solrReply is Solr's answer to a search. As an error, it is a refusal to pass on as it is.
type solrReply struct {
	status      int
	contentType string
	body        []byte
}

func (r *solrReply) Error() string { return fmt.Sprintf("the store answered with status %d", r.status) }

func (r *solrReply) writeTo(w http.ResponseWriter) {
	w.Header().Set("Content-Type", r.contentType)
	w.WriteHeader(r.status)
	_, _ = w.Write(r.body)
}

var errTooLarge = fmt.Errorf("the answer is over %d MiB; ask for fewer rows", maxReplyBytes>>20)

// search returns only an answer that is good and whole.
func (p proxy) search(ctx context.Context, family store.Family, params url.Values) (*solrReply, error) {
	// A store that is recovering would answer "nothing found".
	collections, err := p.store.Collections(ctx, family, timerange.Range{})
	if err != nil {
		return nil, err
	}
	var reply solrReply
	err = p.store.WithinLimits(ctx, collections, params, func(ctx context.Context) error {
		answer, err := p.store.Solr().Open(ctx, solrapi.Request{Path: string(family) + "/select", Params: params})
		if err != nil {
			return err
		}
		defer answer.Body.Close()
		reply.status, reply.contentType = answer.StatusCode, answer.Header.Get("Content-Type")
		reply.body, err = io.ReadAll(io.LimitReader(answer.Body, maxReplyBytes+1))
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case len(reply.body) > maxReplyBytes:
		return nil, errTooLarge
	case stoppedEarly.Match(reply.body[:min(len(reply.body), 300)]):
		return nil, store.ErrTooSlow
	case reply.status != http.StatusOK:
		return nil, &reply
	}
	return &reply, nil
}

// searchInto decodes the answer. A number whose type is left open keeps all its digits.
func (p proxy) searchInto(ctx context.Context, family store.Family, params url.Values, result any) error {
	reply, err := p.search(ctx, family, params)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(reply.body))
	decoder.UseNumber()
	if err := decoder.Decode(result); err != nil {
		return fmt.Errorf("the store's answer cannot be read (%w); check the panel's fields", err)
	}
	return nil
}

func (p proxy) forward(w http.ResponseWriter, r *http.Request, family store.Family, params url.Values) {
	reply, err := p.search(r.Context(), family, params)
	if err != nil {
		failSearch(w, err)
		return
	}
	reply.writeTo(w)
}

func failSearch(w http.ResponseWriter, err error) {
	refusal, isRefusal := errors.AsType[*solrReply](err)
	switch {
	case isRefusal:
		refusal.writeTo(w)
	case errors.Is(err, errTooLarge):
		fail(w, http.StatusBadRequest, err)
	case errors.Is(err, store.ErrTooSlow):
		fail(w, http.StatusGatewayTimeout, err)
	default:
		fail(w, http.StatusServiceUnavailable, err)
	}
}

// listFields answers from the schema. Solr's own answer has only the fields that one day's index happens to hold.
func (p proxy) listFields(w http.ResponseWriter, r *http.Request, family store.Family) {
	var schema struct{ Fields []struct{ Name, Type string } }
	if err := p.store.Solr().Do(r.Context(), solrapi.Request{Path: string(family) + "/schema/fields"}, &schema); err != nil {
		fail(w, http.StatusServiceUnavailable, err)
		return
	}
	fields := map[string]any{}
	for _, field := range schema.Fields {
		if !slices.Contains(innerFields, field.Name) {
			fields[field.Name] = map[string]string{"type": field.Type, "schema": ""}
		}
	}
	httpapi.Reply(w, http.StatusOK, map[string]any{"fields": fields})
}

// fail answers in the form of Solr's errors, which Banana's panels show.
func fail(w http.ResponseWriter, status int, err error) {
	httpapi.Reply(w, status, map[string]any{"responseHeader": map[string]int{"status": status}, "error": map[string]any{"msg": err.Error(), "code": status}})
}
