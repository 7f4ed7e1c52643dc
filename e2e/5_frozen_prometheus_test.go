//go:build e2e

package e2e

import (
	"syscall"
	"testing"
)

// Each page must answer within the browser tests' usual wait, which is half of the console's own limit on a request.
func TestPagesAnswerWhilePrometheusIsFrozen(t *testing.T) {
	pid := home.PID("meta", "prometheus")
	check(t, syscall.Kill(pid, syscall.SIGSTOP))
	defer func() { check(t, syscall.Kill(pid, syscall.SIGCONT)) }()
	runBrowserTests(t, "--grep", "@without-prometheus")
}
