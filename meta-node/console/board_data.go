package console

import (
	"context"
	"errors"
	"math"
	"strconv"
	"time"

	"github.com/prometheus/common/model"
	"golang.org/x/sync/errgroup"

	"helioscope/dashboards/grafana"
	"helioscope/platform/promapi"
)

const (
	parallelQueries = 4
	panelTimeout    = 30 * time.Second
)

type boardData struct {
	StartMS int64 `json:"start_ms"`
	StepMS  int64 `json:"step_ms"`
	// RateLagMS is how long after an event a rate can still show it.
	RateLagMS int64              `json:"rate_lag_ms"`
	Points    int                `json:"points"`
	Variables []*variableData    `json:"variables"`
	Panels    map[int]*panelData `json:"panels"`
	// Marks has a series for each load test.
	Marks panelData `json:"marks"`
}

type variableData struct {
	Name    string            `json:"name"`
	Choices model.LabelValues `json:"choices"`
}

type panelData struct {
	Series []series `json:"series"`
	Error  string   `json:"error,omitempty"`
}

// series has a value for each point of the window or, from an instant query, one.
type series struct {
	RefID  string       `json:"ref_id"`
	Labels model.Metric `json:"labels"`
	Values []point      `json:"values"`
}

// point is null in JSON where it is missing or not finite.
type point float64

func (p point) MarshalJSON() ([]byte, error) {
	value := float64(p)
	if !math.IsNaN(value) && !math.IsInf(value, 0) {
		return strconv.AppendFloat(nil, value, 'g', 12, 64), nil
	}
	return []byte("null"), nil
}

// boardQueries runs the queries of one view of a board.
type boardQueries struct {
	metrics promapi.Client
	window  grafana.Window
	fill    func(expr string) string
}

// run reports a failed query in its panel, and fails as a whole only if Prometheus is down.
func (q boardQueries) run(ctx context.Context, board grafana.Board) (boardData, error) {
	data := boardData{
		StartMS: q.window.Start.UnixMilli(), StepMS: q.window.Step.Milliseconds(), RateLagMS: q.window.RateLag.Milliseconds(),
		Points: q.window.Points(), Panels: map[int]*panelData{},
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelQueries)
	for _, variable := range board.Templating.List {
		selector, label, found := variable.Source()
		if found {
			result := &variableData{Name: variable.Name}
			data.Variables = append(data.Variables, result)
			group.Go(func() (err error) {
				ctx, cancel := context.WithTimeout(ctx, panelTimeout)
				defer cancel()
				result.Choices, err = q.metrics.LabelValues(ctx, label, q.fill(selector), q.window.Start, q.window.End)
				return err
			})
		}
	}
	data.Marks.Series = []series{}
	group.Go(func() error { return q.runPanel(ctx, grafana.Panel{Targets: board.Annotations.List}, &data.Marks) })
	for _, panel := range board.Panels {
		if len(panel.Targets) > 0 {
			result := &panelData{Series: []series{}}
			data.Panels[panel.ID] = result
			group.Go(func() error { return q.runPanel(ctx, panel, result) })
		}
	}
	return data, group.Wait()
}

func (q boardQueries) runPanel(ctx context.Context, panel grafana.Panel, result *panelData) error {
	ctx, cancel := context.WithTimeout(ctx, panelTimeout)
	defer cancel()
	for _, target := range panel.Targets {
		window := q.window
		if target.Instant {
			window.Start = window.End
		}
		matrix, err := q.metrics.Query(ctx, q.fill(target.Expr), window.Start, window.End, window.Step)
		if errors.Is(err, promapi.ErrDown) {
			return err
		} else if err != nil {
			*result = panelData{Series: []series{}, Error: err.Error()}
			break
		}
		for _, stream := range matrix {
			result.Series = append(result.Series, series{target.RefID, stream.Metric, spread(stream.Values, window)})
		}
	}
	return nil
}

// spread puts each sample at its point of the window, so that a time without one is a gap.
func spread(samples []model.SamplePair, window grafana.Window) []point {
	points := make([]point, window.Points())
	for i := range points {
		points[i] = point(math.NaN())
	}
	for _, sample := range samples {
		i := int(sample.Timestamp.Time().Sub(window.Start) / window.Step)
		if i >= 0 && i < len(points) {
			points[i] = point(sample.Value)
		}
	}
	return points
}
