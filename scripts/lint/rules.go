//go:build ruleguard

// Package gorules has the style rules that no stock linter has. golangci-lint runs them through gocritic.
package gorules

import "github.com/quasilyte/go-ruleguard/dsl"

func mapForCondition(m dsl.Matcher) {
	m.Match(`map[bool]$_{$*_}`).Report("write an if, not a map from bool")
}

// Only an error may be assigned in an if. A rule cannot ask about each name of a list, so each length has its own.
func assignmentInIf(m dsl.Matcher) {
	hidden := func(v dsl.Var) bool { return v.Text != "_" && !v.Type.Is("error") }
	m.Match(
		`if $a := $*_; $_ { $*_ }`,
		`if $a := $*_; $_ { $*_ } else { $*_ }`,
		`if $a := $*_; $_ { $*_ } else if $*_ { $*_ }`,
		`if $a = $*_; $_ { $*_ }`,
		`if $a = $*_; $_ { $*_ } else { $*_ }`,
		`if $a = $*_; $_ { $*_ } else if $*_ { $*_ }`,
	).Where(hidden(m["a"])).Report("give the assignment a line of its own")
	m.Match(
		`if $a, $b := $*_; $_ { $*_ }`,
		`if $a, $b := $*_; $_ { $*_ } else { $*_ }`,
		`if $a, $b := $*_; $_ { $*_ } else if $*_ { $*_ }`,
		`if $a, $b = $*_; $_ { $*_ }`,
		`if $a, $b = $*_; $_ { $*_ } else { $*_ }`,
		`if $a, $b = $*_; $_ { $*_ } else if $*_ { $*_ }`,
	).Where(hidden(m["a"]) || hidden(m["b"])).Report("give the assignment a line of its own")
	m.Match(
		`if $a, $b, $c := $*_; $_ { $*_ }`,
		`if $a, $b, $c := $*_; $_ { $*_ } else { $*_ }`,
		`if $a, $b, $c := $*_; $_ { $*_ } else if $*_ { $*_ }`,
		`if $a, $b, $c = $*_; $_ { $*_ }`,
		`if $a, $b, $c = $*_; $_ { $*_ } else { $*_ }`,
		`if $a, $b, $c = $*_; $_ { $*_ } else if $*_ { $*_ }`,
	).Where(hidden(m["a"]) || hidden(m["b"]) || hidden(m["c"])).Report("give the assignment a line of its own")
	m.Match(`if $_++; $_ { $*_ }`, `if $_--; $_ { $*_ }`, `if $_ += $_; $_ { $*_ }`, `if $_ -= $_; $_ { $*_ }`).
		Report("give the assignment a line of its own")
}
