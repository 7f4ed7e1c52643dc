package store

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/sync/errgroup"

	"helioscope/platform/solrapi"
)

type documents[Document any] struct {
	NumFound int64
	Docs     []Document
}

// selectReply is Solr's reply to a query.
type selectReply[Document, Facets any] struct {
	ResponseHeader struct{ PartialResults bool }
	Response       documents[Document]
	Facets         Facets
}

func (r *selectReply[_, _]) isPartial() bool { return r.ResponseHeader.PartialResults }

type anyReply interface{ isPartial() bool }

// ask runs a query on several collections as one. With no collections the reply stays empty.
func (s *Store) ask(ctx context.Context, collections []string, params url.Values, reply anyReply) error {
	if len(collections) == 0 {
		return nil
	}
	if len(collections) == 1 {
		collections = []string{s.lastLayout().resolve(collections[0])}
	}
	err := s.askAsOne(ctx, collections, params, reply)
	if solrapi.StatusOf(err) == http.StatusInternalServerError {
		return s.nameFailingPart(ctx, collections, params, err)
	}
	return err
}

// nameFailingPart adds to an error which collection it comes from. Damage inside a file shows only when a query reads that place.
func (s *Store) nameFailingPart(ctx context.Context, collections []string, params url.Values, failure error) error {
	for _, name := range collections {
		err := failure
		if len(collections) > 1 {
			err = s.askAsOne(ctx, []string{name}, params, &selectReply[struct{}, struct{}]{})
		}
		if solrapi.StatusOf(err) == http.StatusInternalServerError {
			return fmt.Errorf("%s could not be read: %w. If that lasts, its index is damaged: run `%s`", name, err, setAsideCommand(name))
		}
	}
	return failure
}

func (s *Store) askAsOne(ctx context.Context, collections []string, params url.Values, reply anyReply) error {
	params.Del("collection")
	if len(collections) > 1 {
		params.Set("collection", strings.Join(collections, ","))
	}
	if s.slots != nil {
		return s.askWithinLimits(ctx, collections, params, reply)
	}
	return unavailable(s.solr.Select(ctx, collections[len(collections)-1], params, reply))
}

func (s *Store) count(ctx context.Context, collections []string, params url.Values) (int64, error) {
	var reply selectReply[struct{}, struct{}]
	params.Set("rows", "0")
	err := s.ask(ctx, collections, params, &reply)
	return reply.Response.NumFound, err
}

// facet runs JSON facets over the documents that match a query.
func facet[Facets any](ctx context.Context, s *Store, collections []string, query string, facets object) (Facets, error) {
	var reply selectReply[struct{}, Facets]
	err := s.ask(ctx, collections, url.Values{"q": {query}, "rows": {"0"}, "json.facet": {facets.String()}}, &reply)
	return reply.Facets, err
}

// selectFrom queries one collection, after making sure that it can serve.
func selectFrom[Document any](ctx context.Context, s *Store, collection string, params url.Values) (documents[Document], error) {
	var reply selectReply[Document, struct{}]
	err := s.requireServing(ctx, collection)
	if err == nil {
		err = s.ask(ctx, []string{collection}, params, &reply)
	}
	return reply.Response, err
}

// requireServing is for the ledger and the rejects, whose damaged generations it treats as Collections does.
func (s *Store) requireServing(ctx context.Context, collection string) error {
	l, err := s.currentLayout(ctx)
	if err != nil {
		return err
	}
	for _, generation := range l.generations(collection) {
		name := withGeneration(collection, generation)
		if l.isDamaged(name) && !noteUnread(ctx, name) {
			return l.requireServing(name)
		}
	}
	return l.requireServing(l.resolve(collection))
}

// object is a JSON object in a request.
type object map[string]any

func (o object) String() string {
	text, _ := json.Marshal(o) // It holds only strings, numbers and other objects.
	return string(text)
}

type buckets[Bucket any] struct {
	Buckets []Bucket
}

// inParallel asks several collections the same thing, a few at a time.
func inParallel[Reply any](collections []string, ask func(collection string) (Reply, error)) ([]Reply, error) {
	replies := make([]Reply, len(collections))
	var group errgroup.Group
	group.SetLimit(4)
	for i, collection := range collections {
		group.Go(func() (err error) {
			replies[i], err = ask(collection)
			return err
		})
	}
	err := group.Wait()
	return replies, err
}

// rawFacets is for facets whose names are not known beforehand.
type rawFacets map[string]json.RawMessage

// read leaves value alone if the facet is absent, as all are when nothing matches.
func (f rawFacets) read(name string, value any) error {
	if f[name] == nil {
		return nil
	}
	return json.Unmarshal(f[name], value)
}
