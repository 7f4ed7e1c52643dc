package console

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"time"

	"helioscope/meta-node/saved"
	"helioscope/pipelines/query"
)

// savedSearch is a view of the logs page under a name.
type savedSearch struct {
	Name  string    `json:"name"`
	Saved time.Time `json:"saved"`
	// View is the query of the page's address.
	View string `json:"view"`
}

func (s *server) listSearches(*http.Request) (any, error) {
	items, err := s.searches.List()
	searches := make([]savedSearch, len(items))
	for i, item := range items {
		searches[i] = savedSearch{item.Name, item.Saved, item.Content}
	}
	return map[string]any{"searches": searches}, err
}

func (s *server) saveSearch(r *http.Request) (any, error) {
	var search savedSearch
	err := json.NewDecoder(http.MaxBytesReader(nil, r.Body, saved.MaxItemBytes)).Decode(&search)
	view, viewErr := url.ParseQuery(search.View)
	if err != nil || viewErr != nil {
		return nil, badRequest{errors.New(`send {"name": "Errors", "view": "q=level:ERROR&since=1h"}, whose view is the query of the page's address`)}
	}
	if _, err := query.Parse(query.Join(append([]string{view.Get("q")}, view["filter"]...)...)); err != nil {
		return nil, err
	}
	item, err := s.searches.Put(search.Name, view.Encode())
	return savedSearch{item.Name, item.Saved, item.Content}, err
}

func (s *server) deleteSearch(r *http.Request) (any, error) {
	return struct{}{}, s.searches.Delete(r.FormValue("name"))
}
