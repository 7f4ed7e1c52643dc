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

	"helioscope/pipelines/store"
	"helioscope/platform/httpapi"
	"helioscope/platform/solrapi"
	"helioscope/platform/timerange"
)

const maxReplyBytes = 64 << 20

// stoppedEarly finds the mark of a partial answer in a header in JSON or XML.
var stoppedEarly = regexp.MustCompile(`[^\\]"partialResults"[:>]true`)

type object = store.Object

// proxy passes the calls that Banana makes to the store, and no others.
type proxy struct {
	store *store.Client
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
		status := object{}
		for family := range searchedFields {
			status[string(family)] = object{"name": family}
		}
		httpapi.Reply(w, http.StatusOK, object{"status": status})
	})
	mux.HandleFunc("GET /solr/", func(w http.ResponseWriter, _ *http.Request) {
		fail(w, http.StatusForbidden, errors.New("only searches of the collections logs and metrics are allowed here"))
	})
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
	partitions, err := p.store.Readable(ctx, family, timerange.Range{})
	if err != nil {
		return nil, err
	}
	var reply solrReply
	err = p.store.WithinLimits(ctx, partitions.Names(), params, func(ctx context.Context) error {
		answer, err := p.store.Solr.Open(ctx, solrapi.Request{Path: string(family) + "/select", Params: params})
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
		return nil, p.store.Limits.TooSlow()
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
	if err := p.store.Solr.Do(r.Context(), solrapi.Request{Path: string(family) + "/schema/fields"}, &schema); err != nil {
		fail(w, http.StatusServiceUnavailable, err)
		return
	}
	fields := object{}
	for _, field := range schema.Fields {
		if !slices.Contains(store.InternalFields, field.Name) {
			fields[field.Name] = object{"type": field.Type, "schema": ""}
		}
	}
	httpapi.Reply(w, http.StatusOK, object{"fields": fields})
}

// fail answers in the form of Solr's errors, which Banana's panels show.
func fail(w http.ResponseWriter, status int, err error) {
	httpapi.Reply(w, status, object{"responseHeader": object{"status": status}, "error": object{"msg": err.Error(), "code": status}})
}
