package console

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"helioscope/insight/diagnose"
	"helioscope/insight/evidence"
	"helioscope/pipelines/store"
)

const (
	diagnosePath = "/api/v1/diagnose"
	// longestDiagnosis bounds the work. Samples of so long a time show little anyway.
	longestDiagnosis = 31 * 24 * time.Hour
)

// Diagnosis is a report, and the address in a browser that its links are to.
type Diagnosis struct {
	diagnose.Report
	Console string `json:"console,omitempty"`
}

// View returns it as a person reads it.
func (d Diagnosis) View(zone *time.Location) diagnose.View {
	return diagnose.View{Report: d.Report, Source: cmp.Or(strings.Join(d.Clusters, ", "), "The meta node's logs"), Console: d.Console, Zone: zone}
}

func (s *server) diagnosisOf(r *http.Request) (Diagnosis, error) {
	span, err := readSpan(r)
	now := time.Now().UTC().Truncate(time.Millisecond)
	if span.Until.IsZero() || span.Until.After(now) {
		span.Until = now
	}
	switch span.Since = cmp.Or(span.Since, span.Until.Add(-time.Hour)); {
	case err != nil:
		return Diagnosis{}, err
	case span.Since.After(span.Until):
		return Diagnosis{}, badRequest{errors.New("the time range starts in the future; check its time zone")}
	case span.Until.Sub(span.Since) > longestDiagnosis:
		return Diagnosis{}, badRequest{errors.New("a diagnosis covers at most 31 days; choose the hours around the incident")}
	}
	meta := evidence.Meta{Logs: s.store, Metrics: s.metrics, ScrapeInterval: s.config.ScrapeInterval, Queries: diagnose.Queries()}
	found, err := meta.Gather(r.Context(), r.FormValue("cluster"), span)
	if err != nil {
		return Diagnosis{}, err
	}
	report := diagnose.Diagnose(found...)
	for _, part := range store.UnreadParts(r.Context()) {
		report.Lacks = append(report.Lacks, fmt.Sprintf("The events in %s were not read, as that part of the store is damaged.", part))
	}
	return Diagnosis{report, s.config.URL}, nil
}

func (s *server) diagnose(r *http.Request) (any, error) { return s.diagnosisOf(r) }

func (s *server) diagnosisReport(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
	defer cancel()
	format := cmp.Or(r.FormValue("format"), "html")
	zone, err := time.LoadLocation(r.FormValue("tz"))
	if diagnose.Forms[format] == nil || err != nil {
		fail(w, badRequest{errors.New("format is html or md, and tz a zone such as Europe/Berlin")})
		return
	}
	var report bytes.Buffer
	diagnosis, err := s.diagnosisOf(r.WithContext(ctx))
	if err == nil {
		err = diagnose.Forms[format](diagnosis.View(zone), &report)
	}
	if err != nil {
		fail(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="diagnosis-%s.%s"`, diagnosis.Since.UTC().Format("20060102T150405Z"), format))
	_, _ = report.WriteTo(w) // It fails only if the client has left.
}
