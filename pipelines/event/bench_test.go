package event

import (
	"testing"

	"github.com/go-faster/jx"
)

const requestLine = `{"id":"s-7","stream":"s","seq":7,"event_timestamp":"2026-03-01T00:00:00.123Z","cluster":"shop","host":"solr1",
"node":"solr1:8983_solr","origin":"appender","source":"solr","level":"INFO","logger":"org.apache.solr.core.SolrCore.Request",
"thread":"qtp1-23","collection":"products","shard":"shard1","replica":"core_node3","core":"products_shard1_replica_n1",
"message":"webapp=/solr path=/select params={q=name:red&rows=10} hits=42 status=0 QTime=3","qtime":3,"hits":42,"status":0}`

func BenchmarkCodec(b *testing.B) {
	var decoder Decoder
	var record Record
	var w jx.Writer
	raw := []byte(requestLine)
	b.ReportAllocs()
	for b.Loop() {
		if err := decoder.Decode(raw, &record); err != nil {
			b.Fatal(err)
		}
		w.Reset()
		record.Event.Write(&w)
	}
}
