package doctor

import (
	"fmt"
	"slices"
)

// Result is how a check ended.
type Result string

// The results.
const (
	OK      Result = "ok"
	Warning Result = "warning"
	Failed  Result = "failed"
)

// Finding is one check of one host or member.
type Finding struct {
	Cluster string `json:"cluster"`
	Check   string `json:"check"`
	Target  string `json:"target"`
	Result  Result `json:"result"`
	Detail  string `json:"detail"`
	Advice  string `json:"advice,omitempty"`
}

// AnyFailed tells whether a check has failed. Warnings do not count.
func AnyFailed(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Result == Failed })
}

func newFinding(result Result, target, advice, format string, args ...any) Finding {
	return Finding{Target: target, Result: result, Detail: fmt.Sprintf(format, args...), Advice: advice}
}

func passed(target, format string, args ...any) Finding {
	return newFinding(OK, target, "", format, args...)
}

// unchecked is a check that could not be made. It counts as failed, so that no one takes it for one that went well.
func unchecked(target string, err error) Finding {
	return newFinding(Failed, target, "mend that, and run `helio doctor` again", "it could not be checked: %v", err)
}

// orPassed returns the problems or, if there are none, one finding that says what is in order.
func orPassed(problems []Finding, target, format string, args ...any) []Finding {
	if len(problems) > 0 {
		return problems
	}
	return []Finding{passed(target, format, args...)}
}
