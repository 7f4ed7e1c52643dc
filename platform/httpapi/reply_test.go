package httpapi

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestAValueThatJSONCannotHoldIsNoEmptySuccess(t *testing.T) {
	recorded := httptest.NewRecorder()
	Reply(recorded, http.StatusOK, time.Time{}.AddDate(-5, 0, 0))
	if recorded.Code != http.StatusInternalServerError || !strings.Contains(recorded.Body.String(), "cannot be written as JSON") {
		t.Errorf("got %d %s", recorded.Code, recorded.Body)
	}
}
