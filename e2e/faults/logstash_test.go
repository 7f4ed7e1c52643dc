//go:build e2e

package faults

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"helioscope/e2e/stack"
	"helioscope/pipelines/ledger"
)

func TestLogstashRoute(t *testing.T) {
	other := stack.TempHome(t)
	missing := other.Try("", "meta", "new", "filtered", "--route", "logstash", "--set", "logstash.home="+other.Dir)
	check(t, stack.Equal("exit code", missing.Code, 1), stack.Contains(missing.Stderr, "logstash.home"))

	t.Run("on a real Logstash", func(t *testing.T) {
		if os.Getenv("HELIO_LOGSTASH_HOME") == "" {
			t.Skip("no package of Logstash can be installed by name; set HELIO_LOGSTASH_HOME to an installation to run this")
		}
		filter := filepath.Join(other.Dir, "logstash/filters/tens.conf")
		check(t, os.MkdirAll(filepath.Dir(filter), 0o700),
			os.WriteFile(filter, []byte(`filter { if [message] =~ /0$/ { mutate { add_tag => ["helio_drop"] } } }`), 0o600))
		_, err := other.Run("meta", "new", "filtered", "--route", "logstash")
		check(t, err)
		filtered, err := other.Load("filtered")
		check(t, err)
		app, err := other.StartApp(t.Context(), filtered, "through", 500, "64 MB")
		check(t, err)
		await(t, func() error { _, err := other.Ledger("through"); return err })
		other.Kill(t, "filtered", "logstash")
		logged, err := app.StopLogging()
		check(t, err)
		await(t, func() error {
			node, err := other.Ledger("through")
			want := ledger.Counts{Produced: logged, Indexed: logged - logged/10, Filtered: logged / 10}
			return errors.Join(err, stack.Equal("the ledger", node.Counts, want))
		})
		check(t, app.Exit())
	})
}
