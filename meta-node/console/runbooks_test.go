package console

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
)

func TestARunbookIsAPageWithItsTables(t *testing.T) {
	for _, path := range []string{"/runbooks/HostCpuHigh", "/runbooks/HostCpuHigh.md"} {
		reply := get(t, path)
		page := reply.Body.String()
		if reply.Code != http.StatusOK || !strings.Contains(page, "<h1>HostCpuHigh</h1>") || !strings.Contains(page, "<table>") {
			t.Errorf("%s: got %d, %s", path, reply.Code, page)
		}
	}
}

func TestAnUnknownRunbookListsTheKnownOnes(t *testing.T) {
	for _, name := range []string{"Nothing", "..%2Frunbooks%2FHostCpuHigh"} {
		reply := get(t, "/runbooks/"+name)
		if reply.Code != http.StatusNotFound || !strings.Contains(reply.Body.String(), `href="/runbooks/HostCpuHigh"`) {
			t.Errorf("%s: got %d, %s", name, reply.Code, reply.Body)
		}
	}
}

func TestMarkupInARunbookIsNotPassedOn(t *testing.T) {
	request, reply := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil), httptest.NewRecorder()
	request.SetPathValue("name", "A")
	runbooks{fstest.MapFS{"runbooks/A.md": {Data: []byte("`a<b` <img src=x> [c](javascript:d)")}}}.ServeHTTP(reply, request)
	page := reply.Body.String()
	if !strings.Contains(page, "<code>a&lt;b</code>") || strings.Contains(page, "<img") || strings.Contains(page, "javascript:") {
		t.Error(page)
	}
}
