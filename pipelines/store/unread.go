package store

import (
	"context"
	"slices"
	"sync"
)

// Unread collects the damaged collections that the reads of one request have left out. It is safe for concurrent use.
type Unread struct {
	mu    sync.Mutex
	parts []string
}

type unreadKey struct{}

// AllowUnread returns a context whose reads leave out damaged collections instead of failing. The caller must then
// say which ones its answer lacks.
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

// skipDamaged tells whether a read may leave a collection out: it is damaged, and the context is from AllowUnread.
// The collection is then noted as unread.
func (l Layout) skipDamaged(ctx context.Context, name string) bool {
	unread, allowed := ctx.Value(unreadKey{}).(*Unread)
	if !allowed || !l.isDamaged(name) {
		return false
	}
	unread.mu.Lock()
	defer unread.mu.Unlock()
	if !slices.Contains(unread.parts, name) {
		unread.parts = append(unread.parts, name)
	}
	return true
}
