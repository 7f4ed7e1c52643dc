package store

import (
	"context"
	"slices"
	"sync"
)

// unread collects the damaged collections that the reads of one request have left out.
type unread struct {
	mu    sync.Mutex
	names []string
}

type unreadKey struct{}

// AllowUnread returns a context whose reads leave out damaged collections instead of failing. The caller must then
// say which ones its answer lacks.
func AllowUnread(ctx context.Context) context.Context {
	return context.WithValue(ctx, unreadKey{}, &unread{})
}

// UnreadParts names the collections that reads with this context have left out, in order.
func UnreadParts(ctx context.Context) []string {
	u, allowed := ctx.Value(unreadKey{}).(*unread)
	if !allowed {
		return nil
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.Sorted(slices.Values(u.names))
}

// skipDamaged tells whether a read may leave a collection out: it is damaged, and the context is from AllowUnread.
// The collection is then noted as unread.
func (l Layout) skipDamaged(ctx context.Context, name string) bool {
	u, allowed := ctx.Value(unreadKey{}).(*unread)
	if !allowed || !l.isDamaged(name) {
		return false
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if !slices.Contains(u.names, name) {
		u.names = append(u.names, name)
	}
	return true
}
