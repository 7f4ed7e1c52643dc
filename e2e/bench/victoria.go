package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/go-faster/jx"

	"helioscope/e2e/stack"
	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
)

// victoriaLines gives VictoriaLogs the enriched events, so that both stores keep the same fields.
func victoriaLines(events []event.Event) []byte {
	var w jx.Writer
	for i := range events {
		enrich.Apply(&events[i])
		events[i].Write(&w)
		w.RawStr("\n")
	}
	return stack.Gzip(w.Buf)
}

type victoria struct {
	*bench
	url string
}

func (v victoria) post(path string, params url.Values, gzipped []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(v.ctx, http.MethodPost, v.url+path+"?"+params.Encode(), bytes.NewReader(gzipped))
	if err != nil {
		return nil, err
	}
	if gzipped != nil {
		request.Header = http.Header{"Content-Encoding": {"gzip"}, "Content-Type": {"application/stream+json"}}
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("VictoriaLogs answered %d: %s", response.StatusCode, body)
	}
	return body, err
}

func (b *bench) runVictoria() error {
	listener, err := new(net.ListenConfig).Listen(b.ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	address, data := listener.Addr().String(), filepath.Join(b.home.Dir, "victoria")
	_ = listener.Close()
	server := exec.CommandContext(b.ctx, "victoria-logs", "-httpListenAddr="+address, "-storageDataPath="+data)
	if err := server.Start(); err != nil {
		return fmt.Errorf("%w; `make bench` installs it", err)
	}
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	v := victoria{b, "http://" + address}
	if err := stack.Poll(time.Minute, func() error { _, err := v.post("/health", nil, nil); return err }); err != nil {
		return err
	}

	g := b.corpus()
	for _, count := range []int{warmUpEvents, b.events} {
		bodies := encode(g, count, 1000, victoriaLines)
		cpu, err := cpuOf(b.ctx, []int{server.Process.Pid}, func() error { return v.insert(bodies) })
		if err != nil {
			return err
		}
		b.victoria.cpuPerMillion = cpu[0] / float64(count) * 1e6
	}
	stored, err := v.ask(search{text: "*", histogram: true})
	if err != nil || stored != int64(b.events+warmUpEvents) {
		return fmt.Errorf("VictoriaLogs has %d events (%w)", stored, err)
	}
	// It keeps recent data in memory for five seconds.
	time.Sleep(7 * time.Second)
	size, err := diskBytes(data)
	if err != nil {
		return err
	}
	b.reportRatio("meta node CPU a million events, against VictoriaLogs", "s", b.helio.cpuPerMillion, b.victoria.cpuPerMillion, 3.5)
	b.reportRatio("disk an event, against VictoriaLogs", "B", b.helio.bytesPerEvent, size/float64(b.events+warmUpEvents), 2.3)
	for _, s := range searches {
		theirs, err := timeQuery(func() (int64, error) { return v.ask(s) })
		if err != nil {
			return err
		}
		ours := b.helio.queries[s.name]
		if b.helio.queries != nil && (ours.matches != theirs.matches || ours.matches == 0) {
			return fmt.Errorf("%s: we find %d and VictoriaLogs %d", s.name, ours.matches, theirs.matches)
		}
		b.reportRatio(s.name+", against VictoriaLogs", "ms", b.helio.queries[s.name].ms, theirs.ms, s.maxRatio)
	}
	return nil
}

func (v victoria) insert(bodies [][]byte) error {
	params := url.Values{"_msg_field": {"message"}, "_time_field": {"event_timestamp"}, "_stream_fields": {"cluster,host,node"}}
	for _, body := range bodies {
		if _, err := v.post("/insert/jsonline", params, body); err != nil {
			return err
		}
	}
	_, err := v.post("/internal/force_flush", nil, nil)
	return err
}

func (v victoria) ask(s search) (matches int64, err error) {
	end := v.start.Add(corpusSpan + time.Minute)
	params := url.Values{"query": {s.text}, "start": {v.start.UTC().Format(time.RFC3339)}, "end": {end.UTC().Format(time.RFC3339)}}
	if !s.histogram {
		// With a limit it returns the newest, by its own fast path.
		params.Set("limit", "100")
		lines, err := v.post("/select/logsql/query", params, nil)
		return int64(bytes.Count(lines, []byte("\n"))), err
	}
	params.Set("step", "15m")
	params.Set("field", "level")
	body, err := v.post("/select/logsql/hits", params, nil)
	if err != nil {
		return 0, err
	}
	var reply struct{ Hits []struct{ Total int64 } }
	err = json.Unmarshal(body, &reply)
	for _, level := range reply.Hits {
		matches += level.Total
	}
	return matches, err
}
