package drill

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"helioscope/platform/solrapi"
)

const (
	ordinaryRate = 10
	// mostWaiting bounds the requests that a frozen node can hold.
	mostWaiting    = 40
	requestTimeout = 5 * time.Second
)

var (
	words      = strings.Fields("atlas novel guide manual primer journal almanac reader")
	categories = strings.Fields("science travel history cooking poetry")
)

type document struct {
	ID       string   `json:"id"`
	Title    string   `json:"title_t"`
	Category string   `json:"cat_s"`
	Price    float64  `json:"price_f"`
	Tags     []string `json:"tags_ss"`
}

func newDocument(number int) document {
	random := rand.New(rand.NewPCG(uint64(number), 2))
	d := document{ID: fmt.Sprint("b", number), Title: pick(random, words) + " " + pick(random, words), Category: pick(random, categories), Price: float64(random.IntN(100_000)) / 100}
	for range 3 {
		d.Tags = append(d.Tags, fmt.Sprintf("%08x", random.Uint32()))
	}
	return d
}

// request has a path below the collection's.
type request = solrapi.Request

func search(params url.Values) request { return request{Path: "select", Params: params} }

func (s *stage) update(random *rand.Rand, count int, params url.Values) request {
	batch := make([]document, count)
	for i := range batch {
		batch[i] = newDocument(random.IntN(s.documents))
	}
	body, _ := json.Marshal(batch) // It has only text and finite numbers.
	return request{Path: "update", Params: params, Body: body}
}

func ordinaryQuery(random *rand.Rand) url.Values {
	params := url.Values{"q": {"title_t:" + pick(random, words)}}
	if random.IntN(2) == 0 {
		params.Set("fq", "cat_s:"+pick(random, categories))
	}
	return params
}

func (s *stage) ordinaryTraffic(ctx context.Context) error {
	var both errgroup.Group
	both.Go(func() error {
		return s.atRate(ctx, ordinaryRate, func(random *rand.Rand) request { return search(ordinaryQuery(random)) })
	})
	both.Go(func() error {
		return s.atRate(ctx, 1, func(random *rand.Rand) request { return s.update(random, 20, nil) })
	})
	return both.Wait()
}

// send ignores a failure, which is what a drill is for.
func (s *stage) send(ctx context.Context, node *solrapi.Client, r request) {
	// Solr logs an error for a client that leaves, so a request outlives the traffic that it is part of.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	r.Path = s.collection + "/" + r.Path
	_ = node.Do(ctx, r, nil)
}

// atRate sends so many requests a second, to any node, until the context ends.
func (s *stage) atRate(ctx context.Context, perSecond int, next func(*rand.Rand) request) error {
	var waiting errgroup.Group
	waiting.SetLimit(mostWaiting)
	random, ticker := s.fork(), time.NewTicker(time.Second/time.Duration(perSecond))
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			node, r := pick(random, s.nodes), next(random)
			waiting.TryGo(func() error { s.send(ctx, node, r); return nil })
		case <-ctx.Done():
			return waiting.Wait()
		}
	}
}

// flatOut has some clients each send a request as soon as it has the last one's answer.
func (s *stage) flatOut(ctx context.Context, clients int, next func(*rand.Rand) request) error {
	var all sync.WaitGroup
	for range clients {
		all.Go(func() {
			for random := s.fork(); ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
				s.send(ctx, pick(random, s.nodes), next(random))
			}
		})
	}
	all.Wait()
	return nil
}
