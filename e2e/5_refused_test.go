//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"

	"helioscope/pipelines/rabbitmq"
	"helioscope/provisioning/base/component"
)

// inBroker evaluates Erlang in the demo's broker.
func inBroker(t *testing.T, expression string) {
	t.Helper()
	installed := component.Cache{Dir: home.Cache}.Locate(component.RabbitMQ)
	ctl := exec.CommandContext(t.Context(), filepath.Join(filepath.Dir(installed.Program), "rabbitmqctl"), "eval", expression)
	ctl.Env = []string{
		"PATH=" + installed.Root + "/bin:/usr/bin:/bin", "HOME=" + home.MemberPath("meta", "rabbitmq", ""), "LANG=C.UTF-8",
		"RABBITMQ_NODENAME=helio@localhost", fmt.Sprint("ERL_EPMD_PORT=", meta.Member("rabbitmq").Ports["epmd"]),
		"RABBITMQ_CTL_ERL_ARGS=-kernel inet_dist_use_interface {127,0,0,1}",
	}
	if output, err := ctl.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

// The broker goes on taking the probe's messages, as it does when only the nodes have an old password.
func TestStatusFailsWhileTheBrokerRefusesAClustersLogs(t *testing.T) {
	const (
		setPassword    = `rabbit_auth_backend_internal:change_password(<<"producer">>, <<%q>>, <<"test">>)`
		closeAppenders = `[rabbit_networking:close_connection(C, "test") || C <- rabbit_networking:connections(),
			[{_, Properties}] <- [rabbit_networking:connection_info(C, [client_properties])],
			lists:member({<<"platform">>, longstr, <<"Java">>}, Properties)]`
	)
	isHealthy := func() error {
		_, err := home.Run("status")
		return err
	}
	await(t, isHealthy)
	func() {
		defer inBroker(t, fmt.Sprintf(setPassword+".", meta.Secrets[rabbitmq.ProducerSecret]))
		inBroker(t, fmt.Sprintf(setPassword+", %s.", "another", closeAppenders))
		await(t, func() error {
			status := home.Try("", "status", "demo")
			return errors.Join(equal("the exit code", status.Code, 1),
				contains(status.Stderr, "demo: problem: the logs of", demoNode("solr-1"), demoNode("solr-2"), "`helio start demo`"))
		})
	}()
	await(t, isHealthy)
}
