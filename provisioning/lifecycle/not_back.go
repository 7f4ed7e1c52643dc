package lifecycle

import "errors"

// IsNotBack tells the error of a service that was started and did not become ready, from that of a start not tried.
func IsNotBack(err error) bool {
	_, ok := errors.AsType[notBack](err)
	return ok
}
