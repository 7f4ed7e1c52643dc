//go:build hosts

package hosts

import (
	"strings"
	"testing"

	"helioscope/e2e/stack"
)

// operator runs helio in a namespace, with a home of its own.
type operator struct {
	shell
	namespace namespace
	// home is both HOME and HELIO_HOME.
	home string
}

func newOperator(t *testing.T, in namespace, name string, env ...string) operator {
	dir := t.TempDir()
	env = append(env, "HELIO_HOME="+dir, "HELIO_CACHE="+cache(t).Dir, "HELIO_OWNER="+name, "HOME="+dir,
		"SSH_AUTH_SOCK=", "AWS_EC2_METADATA_DISABLED=true")
	return operator{namespace: in, home: dir, shell: shell{env: env}}
}

// helioCommand splits a line at its spaces, and adds more arguments as they are.
func (o operator) helioCommand(line string, more ...string) []string {
	return o.namespace.within(append(append([]string{stack.InRepository("bin/helio")}, strings.Fields(line)...), more...)...)
}

func (o operator) tryHelio(line string, more ...string) (string, error) {
	return o.try(o.helioCommand(line, more...)...)
}

func (o operator) helio(t *testing.T, line string, more ...string) string {
	t.Helper()
	output, err := o.tryHelio(line, more...)
	check(t, err)
	return output
}

func (o operator) refused(t *testing.T, line string, substrings ...string) {
	t.Helper()
	_, err := o.tryHelio(line)
	if err == nil {
		t.Fatalf("helio %s succeeded", line)
	}
	// The first line only repeats the command.
	_, output, _ := strings.Cut(err.Error(), "\n")
	check(t, stack.Contains(output, substrings...))
}
