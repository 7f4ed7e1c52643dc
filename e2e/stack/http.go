package stack

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"helioscope/platform/solrapi"
)

// Request returns the status and body of an HTTP call. headers are names and values in turn.
func Request(t *testing.T, method, address string, body io.Reader, headers ...string) (int, string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, address, body)
	Check(t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	Check(t, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	Check(t, err)
	return response.StatusCode, string(reply)
}

// Get returns the status and body of a GET.
func Get(t *testing.T, address string, params url.Values) (int, string) {
	t.Helper()
	return Request(t, http.MethodGet, address+"?"+params.Encode(), nil)
}

// PostForm returns the status and body of a POST of a form.
func PostForm(t *testing.T, address string, form url.Values) (int, string) {
	t.Helper()
	return Request(t, http.MethodPost, address, strings.NewReader(form.Encode()), "Content-Type", "application/x-www-form-urlencoded")
}

// SolrCount asks Solr itself how many documents match a query in its own syntax.
func SolrCount(solr *solrapi.Client, collection, query string) (int, error) {
	return solr.Count(context.Background(), collection, url.Values{"q": {query}})
}
