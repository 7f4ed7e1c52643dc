package store

import (
	"context"
	"slices"
	"sync"
)

// Unread collects the damaged parts that the reads of one request have left out. It is safe for concurrent use.
type Unread struct {
	mu    sync.Mutex
	parts []string
}

type unreadKey struct{}

// AllowUnread returns a context whose reads leave out damaged parts, where others fail. The caller takes on the duty
// to say which parts its answer lacks.
func AllowUnread(ctx context.Context) (context.Context, *Unread) {
	unread := &Unread{}
	return context.WithValue(ctx, unreadKey{}, unread), unread
}

// UnreadParts is Parts of the context's Unread, if it has one.
func UnreadParts(ctx context.Context) []string {
	unread, allowed := ctx.Value(unreadKey{}).(*Unread)
	if !allowed {
		return nil
	}
	return unread.Parts()
}

// Parts are the names of the collections that were left out, in order.
func (u *Unread) Parts() []string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.Sorted(slices.Values(u.parts))
}

// noteUnread records that a part is left out, and returns false if the context does not allow that.
func noteUnread(ctx context.Context, part string) bool {
	unread, allowed := ctx.Value(unreadKey{}).(*Unread)
	if !allowed {
		return false
	}
	unread.mu.Lock()
	defer unread.mu.Unlock()
	if !slices.Contains(unread.parts, part) {
		unread.parts = append(unread.parts, part)
	}
	return true
}
