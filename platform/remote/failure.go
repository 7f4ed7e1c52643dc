package remote

import "errors"

// IsConnectError tells whether a call failed because its host could not be reached, trusted or logged in to.
func IsConnectError(err error) bool {
	return errors.Is(err, ErrUnreachable) || errors.Is(err, ErrLogin) || errors.Is(err, ErrHostKey)
}
