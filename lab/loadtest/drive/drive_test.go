package drive

import (
	"context"
	"encoding/json"
	"math"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"helioscope/lab/loadtest/workload"
	"helioscope/platform/solrapi"
)

// pipes is a network in memory, on which the clock of synctest is exact.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	conn, open := <-p
	if open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) Close() error { close(p); return nil }

func (pipes) Addr() net.Addr { return &net.UnixAddr{} }

func against(t *testing.T, handler func() http.HandlerFunc, test func(*testing.T, *Sender)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		network, server, client := make(pipes), http.Server{Handler: handler(), ReadHeaderTimeout: time.Hour}, solrapi.New()
		go func() { _ = server.Serve(network) }()
		client.Transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
			near, far := net.Pipe()
			network <- far
			return near, nil
		}
		sender := NewSender(client)
		test(t, sender)
		sender.Close()
		time.Sleep(time.Hour)
		_ = server.Close()
	})
}

// queue serves one request at a time.
func queue(service time.Duration) func() http.HandlerFunc {
	return func() http.HandlerFunc {
		turn := make(chan struct{}, 1)
		return func(http.ResponseWriter, *http.Request) {
			turn <- struct{}{}
			time.Sleep(service)
			<-turn
		}
	}
}

func querying(rate float64, clients int, duration time.Duration) Querying {
	return Querying{
		Addresses: []string{"http://solr/c"}, Queries: []workload.Query{{Handler: "/select", Params: "q=a"}}, Next: new(atomic.Int64),
		Rate: rate, Clients: clients, WarmUp: 5 * time.Second, Duration: duration, Timeout: 10 * time.Second, Seed: 1,
	}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if math.Abs(got-want) > tolerance*want {
		t.Errorf("%s is %g, want %g", what, got, want)
	}
}

func TestPercentilesAreThoseOfAServerOfKnownLatency(t *testing.T) {
	against(t, func() http.HandlerFunc {
		var served atomic.Int64
		began := time.Now()
		return func(http.ResponseWriter, *http.Request) {
			if time.Since(began) < 5*time.Second {
				time.Sleep(time.Second)
			}
			time.Sleep(time.Duration(served.Add(1)%100+1) * time.Millisecond)
		}
	}, func(t *testing.T, sender *Sender) {
		got := querying(100, 256, time.Minute).Run(t.Context(), sender)
		near(t, "the rate", got.PerSecond, 100, 0.04)
		near(t, "p50", got.P50MS, 50, 0.03)
		near(t, "p95", got.P95MS, 95, 0.02)
		near(t, "p99", got.P99MS, 99, 0.02)
		near(t, "the most, which the slow warm-up must not reach,", got.MaxMS, 100, 0)
	})
}

// Even arrivals would never wait at half load. For Poisson ones, Pollaczek and Khinchine give half the service time.
func TestArrivalsQueueAsPoissonOnesDo(t *testing.T) {
	against(t, queue(10*time.Millisecond), func(t *testing.T, sender *Sender) {
		got := querying(50, 256, 200*time.Second).Run(t.Context(), sender)
		near(t, "the mean", got.MeanMS, 15, 0.04)
		if got.Unstable {
			t.Error("half load is called unstable")
		}
	})
}

func TestAStallCountsAgainstEveryQueryThatWasDueInIt(t *testing.T) {
	against(t, func() http.HandlerFunc {
		stall := time.Now().Add(15 * time.Second)
		return func(http.ResponseWriter, *http.Request) {
			if time.Now().After(stall) {
				time.Sleep(time.Until(stall.Add(2 * time.Second)))
			}
		}
	}, func(t *testing.T, sender *Sender) {
		// A tenth of the queries are due in the stall, though one connection can send only one of them.
		got := querying(200, 1, 20*time.Second).Run(t.Context(), sender)
		near(t, "p95", got.P95MS, 1000, 0.15)
		near(t, "p99", got.P99MS, 1800, 0.05)
		if got.Unstable {
			t.Error("one stall is called unstable")
		}
	})
}

func TestOverloadIsUnstable(t *testing.T) {
	for rate, want := range map[float64]bool{70: false, 115: true, 400: true} {
		against(t, queue(10*time.Millisecond), func(t *testing.T, sender *Sender) {
			got := querying(rate, 256, 20*time.Second).Run(t.Context(), sender)
			if got.Unstable != want || got.PerSecond > 100.1 || (got.Timeouts > 0) != (rate == 400) {
				t.Errorf("at %g a second of 100: %+v", rate, got)
			}
		})
	}
}

func TestClientsEachWaitForTheirReply(t *testing.T) {
	against(t, queue(10*time.Millisecond), func(t *testing.T, sender *Sender) {
		got := querying(0, 4, 5*time.Second).Run(t.Context(), sender)
		near(t, "the rate", got.PerSecond, 100, 0.01)
		near(t, "p50", got.P50MS, 40, 0)
	})
}

func TestQuickErrorsDoNotFlatterAndAnInterruptKeepsTheRest(t *testing.T) {
	against(t, func() http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if r.FormValue("q") == "bad" {
				http.Error(w, `{"error":{"msg":"undefined field"}}`, http.StatusBadRequest)
			} else if r.Method == http.MethodPost {
				time.Sleep(30 * time.Millisecond)
			}
		}
	}, func(t *testing.T, sender *Sender) {
		ctx, cancel := context.WithTimeout(t.Context(), 15*time.Second)
		defer cancel()
		load := querying(100, 64, time.Hour)
		load.Queries = []workload.Query{{Params: "q=bad"}, {Params: "q=" + strings.Repeat("a", 9000)}}
		got := load.Run(ctx, sender)
		near(t, "the seconds", got.Seconds, 10, 0)
		near(t, "the errors", float64(got.Errors), float64(got.Queries)/2, 0.02)
		near(t, "the mean", got.MeanMS, 30, 0)
		if got.FirstError != "Solr answered 400: undefined field" || got.Timeouts > 0 {
			t.Errorf("got %+v", got)
		}
	})
}

func twoShards(t *testing.T) workload.Router {
	shard := func(hashes, core string) solrapi.Shard {
		leader := solrapi.Replica{BaseURL: "http://solr", Core: core, Leader: "true"}
		return solrapi.Shard{Range: hashes, Replicas: map[string]solrapi.Replica{"1": {Core: "follower"}, "2": leader}}
	}
	shards := map[string]solrapi.Shard{"a": shard("80000000-ffffffff", "a"), "b": shard("0-7fffffff", "b")}
	router, err := workload.NewRouter(solrapi.Collection{Shards: shards})
	if err != nil {
		t.Fatal(err)
	}
	return router
}

func TestEachDocumentGoesOnceToItsLeader(t *testing.T) {
	router := twoShards(t)
	rapid.Check(t, func(r *rapid.T) {
		load := Indexing{
			Documents: workload.Seeded(1), Router: router, Batch: rapid.IntRange(1, 40).Draw(r, "batch"),
			Threads: rapid.IntRange(1, 5).Draw(r, "threads"), Count: rapid.Int64Range(1, 100).Draw(r, "count"),
		}
		var seen sync.Map
		var arrived atomic.Int64
		against(t, func() http.HandlerFunc {
			return func(_ http.ResponseWriter, request *http.Request) {
				var documents []struct{ ID string }
				if err := json.NewDecoder(request.Body).Decode(&documents); err != nil || len(documents) > load.Batch {
					t.Errorf("a batch of %d: %v", len(documents), err)
				}
				for _, doc := range documents {
					_, again := seen.LoadOrStore(doc.ID, true)
					if !again && request.URL.Path == "/"+router[router.Place(doc.ID)].Leader.Core+"/update" {
						arrived.Add(1)
					}
				}
			}
		}, func(t *testing.T, sender *Sender) {
			got := load.Run(t.Context(), sender)
			if got.Documents != load.Count || got.ByShard[0]+got.ByShard[1] != load.Count || arrived.Load() != load.Count {
				t.Errorf("%+v gave %+v, and %d arrived", load, got, arrived.Load())
			}
		})
	})
}

func TestALoadThatIsRefusedEnds(t *testing.T) {
	against(t, func() http.HandlerFunc { return http.NotFound }, func(t *testing.T, sender *Sender) {
		got := (Indexing{Documents: workload.Seeded(1), Router: twoShards(t), Batch: 1, Threads: 1}).Run(t.Context(), sender)
		if got.Errors != maxFailuresInARow || got.Documents != 0 {
			t.Errorf("got %+v", got)
		}
	})
}

func TestAPacerHoldsItsRate(t *testing.T) {
	against(t, queue(time.Millisecond), func(t *testing.T, sender *Sender) {
		began := time.Now()
		load := Indexing{Documents: workload.Seeded(1), Router: twoShards(t), Batch: 50, Threads: 3, Count: 5000, Pacer: NewPacer(250)}
		load.Run(t.Context(), sender)
		near(t, "the seconds", time.Since(began).Seconds(), 20, 0.02)
	})
}

func TestAGovernorSettlesJustUnderItsLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit, idle := rapid.Float64Range(0.5, 0.9).Draw(t, "limit"), rapid.Float64Range(0, 0.25).Draw(t, "idle")
		most, noise := rapid.Float64Range(100, 50_000).Draw(t, "most"), rand.New(rand.NewPCG(1, 1))
		governor, rate, sum := NewGovernor(limit), 200.0, 0.0
		for second := range 40 {
			achieved := min(rate, most)
			cpu := min((idle+(1-idle)*achieved/most)*(0.9+0.2*noise.Float64()), 1)
			rate = governor.Adjust(cpu, achieved)
			if second >= 20 {
				sum += cpu
			}
		}
		mean := sum / 20
		if mean > limit || mean < 0.85*limit || !governor.IsLimiting() {
			t.Errorf("the CPU is %.2f", mean)
		}
	})
}

func TestCeilingsAreMeasuredOnTheSinkAlone(t *testing.T) {
	file, _ := workload.ReadNDJSON(strings.NewReader(`{"id":1}`), "one", "id")
	documents, err := Indexing{Documents: file, Router: twoShards(t), Batch: 100, Threads: 2, Count: 1}.Ceiling(t.Context())
	queries, queryErr := querying(1, 1, time.Hour).Ceiling(t.Context())
	if err != nil || queryErr != nil || documents <= 0 || queries <= 0 {
		t.Errorf("got %g and %g: %v, %v", documents, queries, err, queryErr)
	}
}
