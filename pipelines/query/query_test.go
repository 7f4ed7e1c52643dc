package query

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestParse(t *testing.T) {
	anywhereOR := term{}.anywhere("OR")
	for text, want := range map[string]string{
		"  ":                             `*:*`,
		"*":                              `+*:*`,
		"level:warning":                  `+level:"WARN"`,
		"host:a host:b OR host:c":        `+host:"a" +(host:"b" host:"c")`,
		"host:a AND -host:b":             `+host:"a" +(*:* -host:"b")`,
		"host:a OR NOT host:b":           `+(host:"a" (*:* -host:"b"))`,
		"host:web-*":                     `+host:web\-*`,
		`host:"web-*"`:                   `+host:"web-*"`,
		`message:"say \"hi\" \\" rid:x`:  `+message:"say \"hi\" \\" +rid:"x"`,
		`message:“from chat”`:            `+message:"from chat"`,
		`message:solr.Sync* stack:*`:     `+(+message:"solr" +message:Sync*) +stack:[* TO *]`,
		"exception:SolrException":        `+(exception:"SolrException" exception:*\.SolrException)`,
		"qtime>500 hits:<=0 status:-1":   `+qtime:{500 TO *] +hits:[* TO 0] +status:[-1 TO -1]`,
		"pause_ms>=1.5 seq<1e3 hits:*":   `+pause_ms:[1.5 TO *] +seq:[* TO 1000} +hits:[* TO *]`,
		"qtime:[5 TO *] hits:{0 TO 9]":   `+qtime:[5 TO *] +hits:{0 TO 9]`,
		Join("host:a OR", "", "-host:b"): `+host:"a" +` + anywhereOR + ` +(*:* -host:"b")`,
		"is_shard:false":                 `+is_shard:false`,
		"team:red":                       `+(extra_pairs:"team=red" message:"team:red" stack:"team:red")`,
		"Sync*":                          `+((+message:Sync*) (+stack:Sync*) (+extra:Sync*))`,
		`_query_:{!lucene}x`:             `+(extra_pairs:"_query_={!lucene}x" message:"_query_:{!lucene}x" stack:"_query_:{!lucene}x")`,
		"x": `+(message:"x" stack:"x" extra:"x" level:"x" ` +
			`cluster:"x" host:"x" node:"x" logger:"x" collection:"x" core:"x" trace_id:"x" rid:"x")`,
	} {
		got, err := Parse(text)
		if err != nil || got.Solr() != want {
			t.Errorf("%s: got %s, %v; want %s", text, got.Solr(), err, want)
		}
	}
}

func TestAnOperatorWithNothingToActOnIsAWord(t *testing.T) {
	for _, text := range []string{"name:(red AND", "OR x", "x NOT"} {
		got, err := Parse(text)
		if err != nil || !regexp.MustCompile(`message:"(AND|OR|NOT)"`).MatchString(got.Solr()) {
			t.Errorf("%s: got %s, %v", text, got.Solr(), err)
		}
	}
}

func TestPastedText(t *testing.T) {
	logged := func(text string) string { return `+(message:"` + text + `" stack:"` + text + `")` }
	for text, want := range map[string]string{
		"2026-01-31 09:00:00.123 ERROR (qtp1-2) [c:shop s: r: x:core1 t:h-1] " +
			"o.a.s.h.RequestHandlerBase Bad => a.B: no\n\tat c.D.e(D.java:1) ~[?:?]": `+level:"ERROR" ` +
			`+collection:"shop" +core:"core1" +trace_id:"h-1" +(` +
			logged("Bad") + " " + logged("a.B: no") + " " + logged("c.D.e(D.java:1)") + ")",
		"INFO  (zk-1 processing [a b]) [   ] o.a.s.c.ZkController status:up": `+level:"INFO" +(` + logged("status:up") + ")",
		"x:core1] o.a.s.c.S.Request hits=0":                                  `+core:"core1" +(` + logged("hits=0") + ")",
		"o.a.s.c.SolrCore Closing":                                           "+(" + logged("Closing") + ")",
		"task [7] status:failed":                                             "+(" + logged("task [7] status:failed") + ")",
		strings.Repeat("a ", MaxTerms+1):                                     "+(" + logged(strings.Repeat("a ", MaxTerms+1)) + ")",
	} {
		got, err := Parse(text)
		if err != nil || got.Solr() != want {
			t.Errorf("%s: got %s, %v; want %s", text, got.Solr(), err, want)
		}
	}
	for text, alsoAsText := range map[string]bool{
		"now deleting id:5": true, "commit={x} -1": true, "q=a NOT b": true, "a b": false,
		"level:ERROR timeout": false, "slow query -kind:admin": false,
	} {
		got, err := Parse(text)
		if err != nil || strings.Contains(got.Solr(), logged(text)) != alsoAsText {
			t.Errorf("%s: got %s, %v", text, got.Solr(), err)
		}
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	for text, want := range map[string]Error{
		"é qtime>slow":                    {3, "qtime takes a whole number"},
		"a=b c qtime>slow":                {7, "qtime takes a whole number"},
		"a hits:[1 TO x]":                 {3, "hits takes a whole number"},
		"hits:1.5":                        {1, "hits takes a whole number"},
		"pause_ms>NaN":                    {1, "pause_ms takes"},
		"a a  level>WARN ":                {6, "level is not a number"},
		"is_shard:maybe":                  {1, "true or false"},
		"a (qtime>500":                    {3, "no partner"},
		"(level:ERROR OR level:WARN":      {1, "no partner"},
		"level:(ERROR OR WARN":            {1, "no partner"},
		"a OR kind:admin)":                {6, "no partner"},
		"{} !":                            {1, "only punctuation"},
		strings.Repeat("-a ", MaxTerms+1): {3*MaxTerms + 1, "over 64 terms"},
		strings.Repeat("a", MaxBytes+1):   {MaxBytes, "over 16 KiB"},
	} {
		_, err := Parse(text)
		got, ok := errors.AsType[*Error](err)
		if !ok || got.Column != want.Column || !strings.Contains(got.Reason, want.Reason) {
			t.Errorf("%.30s: got %v, want %+v", text, err, want)
		}
	}
}

// clauseToken is all the syntax that we mean to send: a field with a quoted text, an escaped word or a range.
var clauseToken = regexp.MustCompile(`(?s)^[+-]?(?:\(|\*:\*|(\w+):` +
	`(?:"(?:[^"\\]|\\["\\])*"|[\[{][-\d.*]+ TO [-\d.*]+[\]}]|(?:[\w*]|[^\x00-\x7f\pZ]|\\\W)+))`)

func checkStaysText(t rapid.TB, text string) {
	parsed, err := Parse(text)
	if err != nil {
		return
	}
	fields := slices.Concat(fieldNames, []string{"", "extra", "extra_pairs"})
	depth := 0
	for rest := parsed.Solr(); rest != ""; {
		token := clauseToken.FindStringSubmatch(rest)
		if token == nil || !slices.Contains(fields, token[1]) {
			t.Fatalf("%q became %s, with syntax at %s", text, parsed.Solr(), rest)
		}
		rest = rest[len(token[0]):]
		if token[1] == "" && strings.HasSuffix(token[0], "(") {
			depth++
			continue
		}
		for ; depth > 0 && strings.HasPrefix(rest, ")"); depth-- {
			rest = rest[1:]
		}
		var spaced bool
		rest, spaced = strings.CutPrefix(rest, " ")
		if !spaced && (rest != "" || depth != 0) {
			t.Fatalf("%q became %s, which is unbalanced at %q", text, parsed.Solr(), rest)
		}
	}
}

func TestTextNeverBecomesSolrSyntax(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		" ", " ", `"`, `\`, "*", "?", "(", ")", "{!", "}", "[", "]", "/", "~", "^", "&&", "||", "-", "+", ":", ">", "\n", "\u3000", "“",
		"a", "1", "é", "=", separator, "[c:", "] o.a.s.X ", " => ", "hits:[", " TO ", " OR ", " NOT ",
		"TO", "host:", "message:", "logger:", "qtime", "_query_:", "${x}", `\u0022`,
	})
	rapid.Check(t, func(t *rapid.T) { checkStaysText(t, strings.Join(rapid.SliceOfN(piece, 1, 30).Draw(t, "pieces"), "")) })
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`{!xcjf zkHost=x}a`, `host:a*") OR (b`, `-message:"a\" b\\" qtime>=1e3`, `logger:/*x*/ _val_:"f(1)"`, "a*\u3000b\xff",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkStaysText(t, text)
		Hints(text)
	})
}
