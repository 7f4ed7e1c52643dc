package capacity

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

// The figures are from Bouterse and Perros, "On the response time of a Solr search engine in a virtualized environment".
var (
	megahertz = []float64{2048, 1920, 1792, 1664, 1536, 1408, 1280, 1152, 1024}
	published = []struct {
		seconds    []float64
		a0, a1, r2 float64
	}{
		{[]float64{5.89, 6.81, 8.75, 10.65, 12.18, 14.42, 20.73, 21.3, 39.29}, 41.2238, -4.6720, 0.9316},
		{[]float64{1.9, 2.12, 2.56, 3.01, 3.17, 3.76, 5.29, 5.86, 10.35}, 10.8054, -1.1981, 0.9464},
		{[]float64{8.19, 7.89, 9.49, 11.8, 11.66, 19.22, 23.66, 27.99, 48.01}, 50.7081, -5.8344, 0.9227},
		{[]float64{2.36, 2.3, 2.73, 3.3, 3.33, 4.85, 6.06, 7.52, 12.74}, 13.3846, -1.5227, 0.9382},
	}
)

func mustFit(t *testing.T, x, y []float64, offset *float64) Fit {
	t.Helper()
	fit, err := New(Data{XName: "x", YName: "y", X: x, Y: y}, offset)
	if err != nil {
		t.Fatal(err)
	}
	return fit
}

func TestThePublishedFitsAreReproduced(t *testing.T) {
	for _, want := range published {
		got := mustFit(t, megahertz, want.seconds, new(1023.0))
		if math.Abs(got.A0-want.a0) > 0.01 || math.Abs(got.A1-want.a1) > 0.01 || math.Abs(got.R2-want.r2) > 0.001 || len(got.Warnings) > 0 {
			t.Errorf("got %+v, want %+v", got, want)
		}
		free := mustFit(t, megahertz, want.seconds, nil)
		if free.R2 < got.R2 || free.Offset >= 1024 {
			t.Errorf("the estimated offset %g fits worse: %g", free.Offset, free.R2)
		}
	}
}

func TestAnExactCurveIsFoundAgainWithItsOffset(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		curve := Fit{
			A0:     rapid.Float64Range(-100, 100).Draw(t, "a0"),
			A1:     rapid.Float64Range(-50, -1).Draw(t, "a1"),
			Offset: rapid.Float64Range(-2000, 1023).Draw(t, "offset"),
		}
		data := Data{X: megahertz}
		for _, x := range megahertz {
			data.Y = append(data.Y, curve.At(x))
		}
		fit, err := New(data, nil)
		wanted := rapid.Float64Range(1030, 2040).Draw(t, "x")
		fit.Aim(curve.At(wanted))
		if err != nil || math.Abs(fit.Offset-curve.Offset) > 1 || math.Abs(*fit.Needed-wanted) > 0.1 || len(fit.Warnings) > 0 {
			t.Fatalf("got %+v, %v", fit, err)
		}
	})
}

func TestADoubtfulAnswerSaysWhy(t *testing.T) {
	for _, test := range []struct {
		y      []float64
		target float64
		want   string
	}{
		{published[0].seconds, 1, "outside the data"},
		{published[0].seconds, -1e6, "No x reaches"},
		{[]float64{5, 9, 2, 8, 1, 9, 3, 7, 6}, 5, "The fit is poor"},
		{[]float64{1, 2, 3, 4, 5, 6, 7, 8, 9}, 5, "straight line"},
	} {
		fit := mustFit(t, megahertz, test.y, nil)
		fit.Aim(test.target)
		if !strings.Contains(strings.Join(fit.Warnings, " "), test.want) {
			t.Errorf("%q lacks %q", fit.Warnings, test.want)
		}
	}
}

func TestWhatCannotBeFittedIsRefused(t *testing.T) {
	for want, data := range map[string]Data{
		"at least 3":   {X: []float64{1, 1, 2}, Y: []float64{1, 2, 3}},
		"in every row": {X: []float64{1, 2, 3}, Y: []float64{2, 2, 2}},
		"below the":    {X: []float64{0, 2, 3}, Y: []float64{1, 2, 3}},
		"too large":    {X: []float64{1, 2, 3}, Y: []float64{1e300, -1e300, 1e299}},
	} {
		if _, err := New(data, new(0.0)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

const clean = "heap,p95\n512,8.25\n1024,4.5\n2048,1.125\n"

func TestASheetReadsTheSameHoweverItWasSaved(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	for _, text := range []string{
		clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), wide,
		"sep=;\nHeap, by p95;;\n;;\nHeap ; P95;\n512;8,25;\n1.024;4,5;\n\n2.048;1,125;\n;;\n",
		"heap,p95\n512,\"8,25\"\n1 024,\"4,5\"\nheap,p95\n2\u202f048,\"1,125\"\nTotal,\"13,875\"\n",
		"note,heap,p95\n\"a\nb\",512,8.25\n,\"1,024\",4.5\nc,1536,n/a\n# again\n,2.048E+03,1.125\n",
	} {
		data, err := ReadCSV(strings.NewReader(text), Choice{X: "heap", Y: "p95"})
		if err != nil || !slices.Equal(data.X, []float64{512, 1024, 2048}) || !slices.Equal(data.Y, []float64{8.25, 4.5, 1.125}) {
			t.Errorf("%q gives %+v, %v", text, data, err)
		}
	}
}

func TestABadSheetNamesItsFault(t *testing.T) {
	for text, want := range map[string]string{
		"heap;p95\n1;1,024\n":        "line 2: 1,024 can be 1024 or 1.024",
		"heap,p95\n1,fast\n2,3\n":    `line 2: "fast" is not a number`,
		"heap,p95\n1,8,25\n":         "line 2 has more cells",
		"Title\nheap;p99\n1;2,5\n":   `no column "p95"; give --y one of: heap, p99`,
		"heap,p95,p95\n1,2,3\n":      "two columns",
		"":                           "no row of headings",
		"PK\x03\x04\x00":             "not text",
		strings.Repeat("1,2\n", 3e6): "over 8 MiB",
	} {
		if _, err := ReadCSV(strings.NewReader(text), Choice{X: "heap", Y: "p95"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v, want %q", text, err, want)
		}
	}
}

func TestRowsAndTheDecimalMarkCanBeChosen(t *testing.T) {
	choice := Choice{X: "heap", Y: "p95", Where: map[string]string{"rate": "20.0"}, Decimal: ","}
	data, err := ReadCSV(strings.NewReader("rate;heap;p95\n10;1;1,024\n20;1;2,048\n"), choice)
	if err != nil || fmt.Sprint(data.Y) != "[2.048]" {
		t.Errorf("got %v, %v", data.Y, err)
	}
}

func FuzzReadCSV(f *testing.F) {
	f.Add(clean + "4096,1\n")
	f.Add("t\nheap;p95\n1;2,5\n2;1e9\n3;-4\n1.024;7\n")
	f.Fuzz(func(t *testing.T, text string) {
		data, err := ReadCSV(strings.NewReader(text), Choice{X: "heap", Y: "p95"})
		if err != nil {
			return
		}
		fit, err := New(data, nil)
		if err == nil {
			chart := string(fit.Chart())
			if fit.R2 > 1.000001 || strings.Contains(chart, "NaN") {
				t.Errorf("R² is %g, and the chart %s", fit.R2, chart)
			}
		}
	})
}
