package render

import (
	"encoding/xml"
	"html/template"
	"math"
	"slices"
	"strings"
	"testing"
	"time"
)

// drawing is what a chart's SVG holds.
type drawing struct {
	Labels []string `xml:"text"`
	Bars   []struct {
		Y       float64 `xml:"y,attr"`
		Height  float64 `xml:"height,attr"`
		Tooltip string  `xml:"title"`
	} `xml:"rect"`
	Dots []struct {
		Class   string `xml:"class,attr"`
		Tooltip string `xml:"title"`
	} `xml:"circle"`
}

func read(t *testing.T, chart template.HTML) drawing {
	t.Helper()
	var d drawing
	if err := xml.Unmarshal([]byte(chart[strings.Index(string(chart), "<svg"):]), &d); err != nil {
		t.Fatalf("%v in %s", err, chart)
	}
	return d
}

var minutes = Steps{Start: time.Date(2026, 1, 31, 9, 0, 0, 0, time.UTC), Length: time.Minute}

func TestAnAxisCoversItsValuesWithRoundTicks(t *testing.T) {
	for _, c := range []struct {
		low, high float64
		log       bool
		want      []float64
	}{
		{0, 87, false, []float64{0, 20, 40, 60, 80, 100}},
		{1024, 2048, false, []float64{1000, 1500, 2000, 2500}},
		{-3, 4, false, []float64{-4, -2, 0, 2, 4}},
		{3, 3, false, []float64{0, 1, 2, 3}},
		{0, 0, false, []float64{0, 1}},
		{7, 150, true, []float64{1, 10, 100, 1000}},
		{10, 10, true, []float64{10, 100}},
	} {
		got := newAxis(c.low, c.high, c.log, 0, 1).ticks
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestBarsAreStackedOnAnAxisOfWholeNumbers(t *testing.T) {
	d := read(t, minutes.Bars(Count, Series{Name: "answered", Values: []int64{1, 0}}, Series{Name: "<failed>", Values: []int64{1, 0}}))
	if !slices.Equal(d.Labels, []string{"0", "1", "2", "3", "09:00:00", "09:01:00"}) {
		t.Errorf("the labels are %q", d.Labels)
	}
	if len(d.Bars) != 2 || d.Bars[1].Y+d.Bars[1].Height != d.Bars[0].Y || d.Bars[1].Tooltip != "09:00:00: 1 <failed>" {
		t.Errorf("the bars are %+v", d.Bars)
	}
}

func TestATinyValueIsStillSeen(t *testing.T) {
	values := []int64{1, 0, 1_000_000}
	for _, chart := range []template.HTML{
		minutes.Bars(Count, Series{Values: values}),
		minutes.Rows(3, []Row{{Name: "<b>", Values: values, Format: Count}}),
		sparkline(values, []string{"<1 ms", "<10 ms", "more"}),
	} {
		bars := read(t, chart).Bars
		if len(bars) != 2 || bars[0].Height != 1 {
			t.Errorf("the bars are %+v", bars)
		}
	}
}

func TestAPlotLeavesOutWhatItCannotDraw(t *testing.T) {
	points := []Point{{X: 1, Y: 0}, {X: 2, Y: math.NaN()}, {X: 3, Y: 50, Bad: true}}
	plot := Plot{LogY: true, Lines: []Line{{Name: "<p99>", Points: points}}}
	dots := read(t, plot.HTML()).Dots
	if len(dots) != 1 || dots[0].Class != "bad" || dots[0].Tooltip != "<p99>: 50 at 3" {
		t.Errorf("the dots are %+v", dots)
	}
	plot.Lines[0].Points = points[:2]
	if plot.HTML() != "" {
		t.Errorf("a plot without points is %s", plot.HTML())
	}
}
