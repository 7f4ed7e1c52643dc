package promapi

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func queryAt(t *testing.T, address string) error {
	client, err := NewClient(address)
	if err != nil {
		t.Fatal(err)
	}
	_, err = client.Query(t.Context(), "up", time.Now(), time.Now(), time.Second)
	return err
}

func TestAFrozenPrometheusIsDown(t *testing.T) {
	t.Parallel()
	// As for a stopped process, the kernel takes connections and nothing reads them.
	frozen, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer frozen.Close()
	if err := queryAt(t, "http://"+frozen.Addr().String()); !errors.Is(err, ErrDown) || !strings.Contains(err.Error(), "frozen") {
		t.Errorf("got %v", err)
	}
}

func TestASlowQueryOfALivePrometheusIsAwaited(t *testing.T) {
	t.Parallel()
	probes := make(chan struct{}, 100)
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/-/healthy" {
			probes <- struct{}{}
			return
		}
		<-probes
		<-probes
		fmt.Fprint(w, `{"status":"success","data":{"resultType":"matrix","result":[]}}`)
	}))
	defer slow.Close()
	if err := queryAt(t, slow.URL); err != nil {
		t.Error(err)
	}
}
