package stack

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"helioscope/platform/delay"
)

// Timeout bounds a test's wait on a condition. It is there to end a hung test, and says nothing about speed.
const Timeout = 3 * time.Minute

const pollInterval = 200 * time.Millisecond

// Check ends the test if any of the errors is not nil.
func Check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// Await calls condition until it returns nil, and ends the test if that takes longer than Timeout.
func Await(t *testing.T, condition func() error) {
	t.Helper()
	Check(t, Poll(Timeout, condition))
}

// Poll is Await for code that has no test to end. After the timeout it returns the condition's last error.
func Poll(timeout time.Duration, condition func() error) error {
	// A test's own context has already ended when its cleanups run, and they wait too.
	if err := delay.Poll(context.Background(), pollInterval, timeout, condition); err != nil {
		return fmt.Errorf("waiting up to %s: %w", timeout, err)
	}
	return nil
}

// Contains fails unless a text has each of the substrings.
func Contains(text string, substrings ...string) error {
	for _, substring := range substrings {
		if !strings.Contains(text, substring) {
			return fmt.Errorf("%q is not in:\n%.3000s", substring, text)
		}
	}
	return nil
}

// Lacks fails if a text has the substring.
func Lacks(text, substring string) error {
	if strings.Contains(text, substring) {
		return fmt.Errorf("%q is in:\n%.3000s", substring, text)
	}
	return nil
}

// Equal fails unless got is want.
func Equal[T comparable](what string, got, want T) error {
	if got != want {
		return fmt.Errorf("%s: got %+v, want %+v", what, got, want)
	}
	return nil
}
