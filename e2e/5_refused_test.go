//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"testing"

	"helioscope/pipelines/rabbitmq"
)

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
		defer rabbitmqctl(t, fmt.Sprintf("eval '"+setPassword+".'", meta.Secrets[rabbitmq.ProducerSecret]))
		rabbitmqctl(t, fmt.Sprintf("eval '"+setPassword+", %s.'", "another", closeAppenders))
		await(t, func() error {
			status := home.Try("", "status", "demo")
			return errors.Join(equal("the exit code", status.Code, 1),
				contains(status.Stderr, "demo: problem: the logs of", demoNode("solr-1"), demoNode("solr-2"), "`helio start demo`"))
		})
	}()
	await(t, isHealthy)
}
