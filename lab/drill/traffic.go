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

	"helioscope/platform/delay"
	"helioscope/platform/solrapi"
)

const (
	ordinaryRate = 10
	// maxPending is the most requests of one kind that can wait for a frozen node. Any more are not sent.
	maxPending     = 40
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
	d := document{
		ID:       fmt.Sprint("b", number),
		Title:    pick(random, words) + " " + pick(random, words),
		Category: pick(random, categories),
		Price:    float64(random.IntN(100_000)) / 100,
	}
	for range 3 {
		d.Tags = append(d.Tags, fmt.Sprintf("%08x", random.Uint32()))
	}
	return d
}

func ordinaryQuery(random *rand.Rand) url.Values {
	params := url.Values{"q": {"title_t:" + pick(random, words)}}
	if random.IntN(2) == 0 {
		params.Set("fq", "cat_s:"+pick(random, categories))
	}
	return params
}

// ordinaryTraffic is the queries and updates of a healthy day.
func ordinaryTraffic(ctx context.Context, t *testbed) error {
	var both errgroup.Group
	both.Go(func() error { return searches(ordinaryRate, ordinaryQuery)(ctx, t) })
	both.Go(func() error { return updates(1, 20, nil)(ctx, t) })
	return both.Wait()
}

// searches sends a number of queries a second, each with the parameters that next draws.
func searches(perSecond int, next func(*rand.Rand) url.Values) action {
	return atRate(perSecond, func(_ *testbed, random *rand.Rand) solrapi.Request { return search(next(random)) })
}

// updates sends a number of updates a second, each of which writes some of the collection's documents again.
func updates(perSecond, batchSize int, params url.Values) action {
	return atRate(perSecond, func(t *testbed, random *rand.Rand) solrapi.Request {
		batch := make([]document, batchSize)
		for i := range batch {
			batch[i] = newDocument(random.IntN(t.documents))
		}
		body, _ := json.Marshal(batch) // It has only text and finite numbers.
		return solrapi.Request{Path: "update", Params: params, Body: body}
	})
}

// atRate sends a number of requests a second, each to a random node.
func atRate(perSecond int, next func(*testbed, *rand.Rand) solrapi.Request) action {
	return func(ctx context.Context, t *testbed) error {
		var pending errgroup.Group
		pending.SetLimit(maxPending)
		random := t.newRandom()
		ticks := time.Tick(time.Second / time.Duration(perSecond))
		for {
			select {
			case <-ticks:
				node, request := pick(random, t.nodes), next(t, random)
				pending.TryGo(func() error {
					t.send(ctx, node, request)
					return nil
				})
			case <-ctx.Done():
				return pending.Wait()
			}
		}
	}
}

// repeatedSearch has some clients each send the same query again as soon as it has been answered.
func repeatedSearch(clients int, params url.Values) action {
	return func(ctx context.Context, t *testbed) error {
		var all sync.WaitGroup
		for range clients {
			all.Go(func() {
				random := t.newRandom()
				for delay.For(ctx, 10*time.Millisecond) {
					t.send(ctx, pick(random, t.nodes), search(params))
				}
			})
		}
		all.Wait()
		return nil
	}
}

func search(params url.Values) solrapi.Request {
	return solrapi.Request{Path: "select", Params: params}
}

// send makes a request whose path is below the collection's. It ignores a failure, as failures are what a drill is for.
func (t *testbed) send(ctx context.Context, node *solrapi.Client, request solrapi.Request) {
	// Solr logs an error when a client leaves, so the end of the traffic must not cancel a request.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	request.Path = t.collection + "/" + request.Path
	_ = node.Do(ctx, request, nil)
}

// newRandom gives a goroutine a generator of its own, as one cannot be shared.
func (t *testbed) newRandom() *rand.Rand { return rand.New(rand.NewPCG(t.seed, t.generators.Add(1))) }
