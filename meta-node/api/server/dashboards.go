package server

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"helioscope/dashboards/grafana"
	"helioscope/meta-node/api"
	"helioscope/platform/timerange"
)

func listBoards(*http.Request) (api.Boards, error) {
	boards := convertAll(grafana.Boards(), func(board grafana.Board) api.BoardSummary {
		return api.BoardSummary{UID: board.UID, Title: board.Title, Description: board.Description}
	})
	return api.Boards{Dashboards: boards}, nil
}

func readBoard(r *http.Request) (grafana.Board, error) {
	uid := r.PathValue("uid")
	board, found := grafana.Find(uid)
	if !found {
		return board, fmt.Errorf("%w as %.60q; choose one of %s", errNoSuchBoard, uid, strings.Join(grafana.UIDs, ", "))
	}
	return board, nil
}

func showBoard(r *http.Request) (json.RawMessage, error) {
	board, err := readBoard(r)
	return board.JSON, err
}

// boardData takes no PromQL from the caller: only a board's name, a time range and the variables' values.
func (s *server) boardData(r *http.Request) (none api.BoardData, _ error) {
	board, err := readBoard(r)
	if err != nil {
		return none, err
	}
	params := r.URL.Query()
	selection, err := grafana.ReadSelection(params)
	if err != nil {
		return none, badRequest{err}
	}
	from, to := cmp.Or(params.Get("from"), board.Time.From), cmp.Or(params.Get("to"), board.Time.To)
	span, err := timerange.ParseGrafana(from, to, time.Now())
	if err != nil {
		return none, badRequest{err}
	}
	window := grafana.NewWindow(span.Since, span.Until, s.config.ScrapeInterval)
	return boardQueries{s.metrics, window, grafana.Interpolator(selection, window)}.run(r.Context(), board)
}
