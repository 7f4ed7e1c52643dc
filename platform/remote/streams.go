package remote

import (
	"io"
	"strings"
	"sync"
)

// streams stand between a session and its caller's reader and writers. A failure of one of those ends the command.
type streams struct {
	fail   func(error)
	mu     sync.Mutex
	closed bool
}

func (s *streams) shut() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func (s *streams) writer(to io.Writer) io.Writer {
	return writerFunc(func(p []byte) (int, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if to != nil && !s.closed {
			if _, err := to.Write(p); err != nil {
				s.closed = true
				s.fail(err)
			}
		}
		return len(p), nil
	})
}

// feed copies the caller's input to the command. If reading fails, stdin stays open, so that the command does not take
// cut-off input for all of it. A failed write is no error, as a command may leave its input unread.
func (s *streams) feed(stdin io.WriteCloser, from io.Reader) {
	if from != nil {
		var writeErr error
		_, err := io.Copy(writerFunc(func(p []byte) (n int, _ error) {
			n, writeErr = stdin.Write(p)
			return n, writeErr
		}), from)
		if err != nil && writeErr == nil {
			s.fail(err)
			return
		}
	}
	stdin.Close()
}

const tailSize = 4096

// tailBuffer keeps the end of what is written to it.
type tailBuffer struct {
	mu   sync.Mutex
	kept []byte
}

func (t *tailBuffer) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, p...)
	t.kept = t.kept[max(len(t.kept)-tailSize, 0):]
	return len(p), nil
}

func (t *tailBuffer) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(string(t.kept))
}
