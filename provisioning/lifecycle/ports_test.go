package lifecycle

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
)

// crowdedRunner is on a machine where another home holds every port.
type crowdedRunner struct{ service.Runner }

func (crowdedRunner) ReservePort(int) bool { return false }

func (crowdedRunner) CheckListener(_ cluster.Member, port int) error {
	return fmt.Errorf("%d is another's", port)
}

func TestAnothersAnswerDoesNotMakeAServiceReady(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer other.Close()
	port := other.Listener.Addr().(*net.TCPAddr).Port
	member := cluster.Member{Address: "127.0.0.1", Ports: map[string]int{"http": port, "unasked": 1}}
	for _, check := range []service.Check{{URL: other.URL + "/ready"}, {Address: member.HostPort("http")}} {
		err := checkFrom(&cluster.Cluster{}, crowdedRunner{}, member, check).Run(t.Context())
		if fmt.Sprint(err) != fmt.Sprintf("%d is another's", port) {
			t.Errorf("%+v: got %v", check, err)
		}
	}
}
