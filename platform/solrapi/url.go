package solrapi

import (
	"cmp"
	"errors"
	"net/url"
	"strings"
)

// ErrLoginInURL is ParseURL's error for an address with a user name or password in it.
var ErrLoginInURL = errors.New("the address has a login in it, which others could see")

// ParseURL reads the address of a Solr node as people type it, or copy it from the admin page. The result has no query,
// fragment or final slash, and its path is /solr if the text has none. Errors never quote the text, as it may hold a password.
func ParseURL(text string) (*url.URL, error) {
	given, err := url.Parse(strings.TrimSpace(text))
	if err != nil || given.Scheme != "http" && given.Scheme != "https" || given.Host == "" {
		return nil, errors.New("give an address such as http://solr1:8983/solr")
	}
	if given.User != nil {
		return nil, ErrLoginInURL
	}
	escaped := cmp.Or(strings.TrimRight(given.EscapedPath(), "/"), "/solr")
	path, _ := url.PathUnescape(escaped) // EscapedPath only returns valid escapes.
	return &url.URL{Scheme: given.Scheme, Host: given.Host, Path: path, RawPath: escaped}, nil
}
