package server

import (
	"encoding/json"
	"net/http"
	"net/url"

	"helioscope/meta-node/api"
	"helioscope/meta-node/saved"
	"helioscope/pipelines/query"
)

func toSavedSearch(item saved.Item) api.SavedSearch {
	return api.SavedSearch{Name: item.Name, Saved: item.Saved, View: item.Content}
}

func (s *server) listSearches(*http.Request) (api.SavedSearches, error) {
	items, err := s.searches.List()
	return api.SavedSearches{Searches: convertAll(items, toSavedSearch)}, err
}

func (s *server) saveSearch(r *http.Request) (api.SavedSearch, error) {
	var search api.SavedSearch
	bodyErr := json.NewDecoder(http.MaxBytesReader(nil, r.Body, saved.MaxItemBytes)).Decode(&search)
	view, viewErr := url.ParseQuery(search.View)
	if bodyErr != nil || viewErr != nil {
		const example = `{"name": "Errors", "view": "q=level:ERROR&since=1h"}`
		return search, badRequestf("send %s, whose view is the query of the page's address", example)
	}
	if _, err := query.Parse(queryText(view)); err != nil {
		return search, err
	}
	item, err := s.searches.Put(search.Name, view.Encode())
	return toSavedSearch(item), err
}

func (s *server) deleteSearch(r *http.Request) (struct{}, error) {
	return struct{}{}, s.searches.Delete(r.FormValue("name"))
}
