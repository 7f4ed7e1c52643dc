package snapshot

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"helioscope/pipelines/event"
)

func TestFieldUses(t *testing.T) {
	for params, want := range map[string]string{
		`sort=score desc, price ASC,sum(a,b) desc`:                           "sort:price",
		`q=title:"a:b" -tag.en:x&fq={!tag=t}day:[2026-01-01T10:00:00Z TO *]`: "filter:day filter:tag.en filter:title",
		`fq={!terms f=sku}a:b,c&fq={!collapse field=group}`:                  "facet:group filter:sku",
		`fq={!join fromIndex=other from=a to=b}c:1`:                          "",
		`q=note: hello&defType=dismax`:                                       "",
		`q=http://example.org/a`:                                             "",
		`facet.field={!ex=t}brand&facet.pivot=a,b&group.field=c`:             "facet:a facet:b facet:brand facet:c",
		`facet.field=brand&facet=false`:                                      "",
		`facet.field=a&facet.field=b&f.a.facet.method=enum`:                  "facet:b",
		`json.facet={a:{type:terms,field:x},b:{"field":"y","type":"range"}}`: "facet:x",
	} {
		var pairs, got []string
		for pair := range strings.SplitSeq(params, "&") {
			name, value, _ := strings.Cut(pair, "=")
			pairs = append(pairs, name+"="+url.QueryEscape(value))
		}
		for use := range fieldUses(strings.Join(pairs, "&")) {
			got = append(got, []string{Sort: "sort:", Facet: "facet:", Filter: "filter:"}[use.Purpose]+use.Field)
		}
		slices.Sort(got)
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q", params, got)
		}
	}
}

func FuzzFieldUses(f *testing.F) {
	f.Add("q=a:b&sort=c+asc&facet.field=%7B!ex%3Dt%7Dd&json.facet={field:e}")
	f.Fuzz(func(t *testing.T, params string) {
		for use := range fieldUses(params) {
			if !plainField.MatchString(use.Field) {
				t.Errorf("%q is no field's name", use.Field)
			}
		}
	})
}

// usageOf reads lines that are each a collection, a space and the parameters.
func usageOf(t *testing.T, collection string, lines ...string) Fact[*Usage] {
	t.Helper()
	schema := strings.Replace(smallSchema, "<field ", `<field name="a" type="s"/><field name="b" type="s"/><field `, 1)
	s := folderOf(t, nil, "solrconfig.xml", commits, "schema.xml", schema)
	err := s.AddLogFiles(func(emit func(*event.Event)) error {
		for _, line := range lines {
			name, params, _ := strings.Cut(line, " ")
			message := "webapp=/solr path=/select params={" + params + "} hits=1 status=0 QTime=1"
			emit(&event.Event{Collection: name, Level: "INFO", Logger: "o.a.s.c.S.Request", Message: message})
		}
		return nil
	}, collection)
	if err != nil {
		t.Fatal(err)
	}
	return s.Indexes[0].Usage
}

func TestUsageIsOfOneCollection(t *testing.T) {
	lines := []string{"shop q=x&sort=a+asc,nosuch+asc&fl=b", "shop q=x&sort=a+asc&isShard=true", "other q=b:1"}
	usage := usageOf(t, "shop", lines...).Value
	got := fmt.Sprint(usage.Queries, usage.Lines, usage.Mentioned, usage.Hidden)
	if got != "1 map[{0 a}:2] map[a:true] false" {
		t.Error(got)
	}
	if err := usageOf(t, "", lines...).Err; err == nil || !strings.Contains(err.Error(), "other, shop") {
		t.Errorf("with two collections: %v", err)
	}
	if usageOf(t, "absent", lines...).Err == nil {
		t.Error("a collection with no query has a usage")
	}
}

func TestQueriesThatTheLogsDoNotShow(t *testing.T) {
	for _, line := range []string{"shop ", "shop q=x&useParams=site"} {
		if !usageOf(t, "", line).Value.Hidden {
			t.Errorf("%q hides nothing", line)
		}
	}
}
