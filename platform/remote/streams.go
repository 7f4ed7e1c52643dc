package remote

import (
	"io"
	"strings"
	"sync"
	"unicode"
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

// feed signals the end of input only at its real end, so that a command does not take a part for the whole.
// A command is free to leave its input unread.
func (s *streams) feed(stdin io.WriteCloser, from io.Reader) {
	if from != nil {
		var unread error
		_, err := io.Copy(writerFunc(func(p []byte) (n int, _ error) {
			n, unread = stdin.Write(p)
			return n, unread
		}), from)
		if err != nil && unread == nil {
			s.fail(err)
			return
		}
	}
	stdin.Close()
}

const tailSize = 4096

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	kept []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, p...)
	t.kept = t.kept[max(len(t.kept)-tailSize, 0):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(string(t.kept))
}

// plain keeps a host's words from steering the terminal that shows an error.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}
