package shape

import (
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var filters = map[string]string{
	`name:red`: `name:?`, `name:"a AND b:c"~2^1.5`: `name:"?"~?^?`, `*:* -stock:0`: `*:* -stock:?`, `n:-5`: `n:?`, `NOT a:b`: `-a:?`,
	`price:[1 TO 9}`: `price:[? TO ?}`, `at:[2026-01-31T09:00:00Z TO *]`: `at:[? TO *]`, `a:*`: `a:*`,
	`a:re*`: `a:?*`, `a:*ed`: `a:*?`, `a:*e*`: `a:*?*`, `a:/r.*/`: `a:/?/`, `path:\/a\:b\ c`: `path:?`, `url:http://a/b`: `url:?`,
	`id:(1 OR 2 OR 3)`: `id:(?)`, `id:(1)`: `id:(?)`, `id:1 || id:2`: `id:?`, `a:(x AND y AND z)`: `a:(? AND ?)`,
	`b:1 && a:2`:                  `a:? AND b:?`,
	`a:1 AND (b:2 OR b:3) OR c:4`: `a:? AND (b:?) OR c:?`, `+filter(a:1) +b:2`: `+b:? +filter(a:?)`, `red shoes size 9`: `?`,
	`{!terms f=id}1,2,3`: `{!terms f=id}?`, `{!tag=t cache=false}a:"x"`: `{!cache=false tag=t}a:"?"`,
	`{!lucene v='a:1 OR a:2'}`:                        `{!lucene v=a:?}`,
	`{!frange u=9.5 l=1}sum(a, 2, 3, ms(NOW-1DAY,b))`: `{!frange l=? u=?}sum(a,?,ms(?,b))`,
	`{!geofilt sfield=at pt=1.5,2 d=5}`:               `{!geofilt d=? pt=? sfield=at}`,
	`{!knn f=v topK=9}[0.1, 0.2]`:                     `{!knn f=v topK=?}?`, `{!parent which="t:p"}c:1`: `{!parent which=t:?}c:?`,
	`{!type=join from=a to=b v=$x}`:       `{!join from=a to=b v=$x}`,
	`_query_:"{!dismax qf=a}x y" AND b:1`: `_query_:"{!dismax qf=a}?" AND b:?`, `a:(unclosed "too`: `a:("?" ?)`,
}

func TestFilters(t *testing.T) {
	for filter, want := range filters {
		got := Filter(filter)
		if got != want {
			t.Errorf("%s: got %s, want %s", filter, got, want)
		}
	}
}

func TestRequests(t *testing.T) {
	for params, want := range map[string]string{
		"wt=json&rows=5&fq=b:1&q=a%3A%22x+y%22&fq=b:2&fq=&_=17&sort=random_7+DESC,b+asc": `/s q=a:"?" ` +
			`fq=b:? rows=? sort=random_? desc,b asc`,
		"q=wifi:+on+100%&defType=dismax&qf=a^2+b&facet=on": "/s q=? defType=dismax facet=true qf=a^? b",
		`q=*:*&json.facet={c:{type:terms,field:"cat",limit:5,facet:{m:"avg(p)"}}}`: "/s q=*:* " +
			"json.facet={c:{type:terms,field:cat,limit:?,facet:{m:avg(p)}}}",
		`json={"query":"a:1","filter":["b:1","b:2","b:3"]}`: "/s json={query:a:?,filter:[b:?]}",
		"wt=javabin": "/s " + NotLogged,
	} {
		got := Request("/s", params)
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", params, got, want)
		}
	}
}

func TestLiteralsListsOrderAndEncodingLeaveTheFingerprint(t *testing.T) {
	word := rapid.StringMatching(`[a-zé検0-9][a-z0-9._-]{0,6}`)
	draw := func(t *rapid.T) string {
		list := func(between string) string { return strings.Join(rapid.SliceOfN(word, 1, 30).Draw(t, "list"), between) }
		phrase := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(rapid.String().Draw(t, "phrase"))
		params := rapid.Permutation([]string{
			"q=" + url.QueryEscape(`a:(`+list(" OR ")+`) AND b:"`+phrase+`"`), "fq=" + url.QueryEscape("{!terms f=id}"+list(",")),
			"fq=" + url.QueryEscape("c:["+word.Draw(t, "from")+" TO "+word.Draw(t, "to")+"]"),
			"start=" + url.PathEscape(word.Draw(t, "start")),
		}).Draw(t, "order")
		return Request("/s", strings.Join(params, "&"))
	}
	rapid.Check(t, func(t *rapid.T) {
		got, want := draw(t), `/s q=a:(?) AND b:"?" fq=c:[? TO ?] fq={!terms f=id}? start=?`
		if got != want {
			t.Fatalf("got %s", got)
		}
	})
}

func TestUncached(t *testing.T) {
	for filter, want := range map[string]string{
		"a:1": "{!cache=false}a:1", "{!frange l=1}a": "{!frange cache=false l=1}a", "{!tag=t}a:1": "{!tag=t cache=false}a:1",
		"{!cache=true}a:1":  "{!cache=false}a:1",
		"{!cache=false}a:1": "", "{!collapse field=a}": "",
	} {
		got, cached := Uncached(filter)
		if cached != (want != "") || cached && got != want {
			t.Errorf("%s: got %s, %t", filter, got, cached)
		}
	}
}

// Were the work to grow faster than the text, this would not end.
func TestNestingIsBounded(t *testing.T) {
	for _, piece := range []string{"(", "{!b=", "{!v=", "{!a ", "_query_:\"", "filter(", "{a:", "/", "["} {
		value := url.QueryEscape(strings.Repeat(piece, 100_000))
		got := Request("/s", "q="+value+"&sort="+value+"&json="+value)
		if len(got) > maxFingerprintBytes {
			t.Errorf("%s: %d bytes", piece, len(got))
		}
	}
}

func FuzzRequest(f *testing.F) {
	for filter := range filters {
		f.Add(filter)
	}
	f.Fuzz(func(t *testing.T, value string) {
		encoded := url.QueryEscape(value)
		got := Request("/s", "q="+encoded+"&sort="+encoded+"&json="+encoded+"&"+value)
		if len(got) > maxFingerprintBytes || !strings.HasPrefix(got, "/s") {
			t.Fatalf("got %q", got)
		}
		rewritten, _ := Uncached(value)
		if !strings.HasPrefix(rewritten, "{!") {
			t.Fatalf("%q is rewritten as %q", value, rewritten)
		}
	})
}
