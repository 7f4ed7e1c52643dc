package console

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"helioscope/dashboards/grafana"
)

const (
	boardsPath            = "/api/v1/dashboards"
	defaultScrapeInterval = 15 * time.Second
)

var errNoSuchBoard = errors.New("there is no such dashboard")

func listBoards(*http.Request) (any, error) {
	var boards []map[string]string
	for _, board := range grafana.Boards() {
		boards = append(boards, map[string]string{"uid": board.UID, "title": board.Title, "description": board.Description})
	}
	return map[string]any{"dashboards": boards}, nil
}

func readBoard(r *http.Request) (grafana.Board, error) {
	board, found := grafana.Find(r.PathValue("uid"))
	if !found {
		return board, fmt.Errorf("%w as %.60q; choose one of %s", errNoSuchBoard, r.PathValue("uid"), strings.Join(grafana.UIDs, ", "))
	}
	return board, nil
}

func showBoard(r *http.Request) (any, error) {
	board, err := readBoard(r)
	return board.JSON, err
}

func (s *server) scrapeInterval() time.Duration {
	return cmp.Or(s.config.ScrapeInterval, defaultScrapeInterval)
}

// boardData takes no PromQL from the caller: only a board's name, a time range and the variables' values.
func (s *server) boardData(r *http.Request) (any, error) {
	board, err := readBoard(r)
	if err != nil {
		return nil, err
	}
	params := r.URL.Query()
	selection, err := grafana.ReadSelection(params)
	if err != nil {
		return nil, badRequest{err}
	}
	from, to, err := grafana.ParseRange(cmp.Or(params.Get("from"), board.Time.From), cmp.Or(params.Get("to"), board.Time.To), time.Now())
	if err != nil {
		return nil, badRequest{err}
	}
	window := grafana.NewWindow(from, to, s.scrapeInterval())
	return boardQueries{s.metrics, window, grafana.Interpolator(selection, window)}.run(r.Context(), board)
}
