package banana

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"helioscope/meta-node/saved"
	"helioscope/platform/httpapi"
)

// Banana puts a dashboard's name into addresses and queries as it is.
var dashboardName = regexp.MustCompile(`^[\pL\pN][\pL\pN _.,()-]*$`)

// savedDashboards answers as the collection in which Banana expects to keep its dashboards. Nothing of it reaches the store.
type savedDashboards struct{ saved.Folder }

type dashboardDocument struct {
	ID        string `json:"id"`
	Title     string `json:"title"`
	Dashboard string `json:"dashboard,omitempty"`
}

func (s savedDashboards) register(mux *http.ServeMux) {
	mux.HandleFunc("GET /solr/banana-int/select", s.serveSelect)
	mux.HandleFunc("POST /solr/banana-int/update", s.save)
	mux.HandleFunc("DELETE /solr/banana-int/update", func(w http.ResponseWriter, r *http.Request) {
		finish(w, s.Delete(r.FormValue("id")))
	})
}

func (s savedDashboards) serveSelect(w http.ResponseWriter, r *http.Request) {
	documents, err := s.find(strings.TrimPrefix(r.FormValue("q"), "title:"))
	if err != nil {
		finish(w, err)
		return
	}
	httpapi.Reply(w, http.StatusOK, object{"response": object{"numFound": len(documents), "docs": documents}})
}

// find takes "NAME" for one dashboard, or TEXT* for a list of those whose names have that text.
func (s savedDashboards) find(title string) ([]dashboardDocument, error) {
	if strings.HasPrefix(title, `"`) {
		item, err := s.Get(strings.Trim(title, `"`))
		return []dashboardDocument{{item.Name, item.Name, item.Content}}, err
	}
	items, err := s.List()
	documents := []dashboardDocument{}
	for _, item := range items {
		if strings.Contains(strings.ToLower(item.Name), strings.ToLower(strings.Trim(title, "*:"))) {
			documents = append(documents, dashboardDocument{ID: item.Name, Title: item.Name})
		}
	}
	return documents, err
}

func (s savedDashboards) save(w http.ResponseWriter, r *http.Request) {
	var documents []dashboardDocument
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 2*saved.MaxItemBytes)).Decode(&documents)
	switch {
	case err != nil || len(documents) != 1 || !json.Valid([]byte(documents[0].Dashboard)):
		err = fmt.Errorf("%w: send one dashboard, of up to %d KiB", saved.ErrRefused, saved.MaxItemBytes>>10)
	case !dashboardName.MatchString(documents[0].ID):
		err = fmt.Errorf("%w: name it with letters, digits, spaces and _ . , ( ) -", saved.ErrRefused)
	default:
		_, err = s.Put(documents[0].ID, documents[0].Dashboard)
	}
	finish(w, err)
}

func finish(w http.ResponseWriter, err error) {
	switch {
	case err == nil:
		httpapi.Reply(w, http.StatusOK, object{"responseHeader": object{"status": 0}})
	case errors.Is(err, saved.ErrRefused):
		fail(w, http.StatusBadRequest, err)
	case errors.Is(err, saved.ErrNoSuchItem):
		fail(w, http.StatusNotFound, err)
	default:
		fail(w, http.StatusInternalServerError, err)
	}
}
