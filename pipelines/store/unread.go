package store

import (
	"context"
	"slices"
	"sync"
)

// unreadKey is the context's key for a *sync.Map, whose keys are the damaged collections that reads have left out.
type unreadKey struct{}

// AllowUnread returns a context whose reads leave out damaged collections instead of failing. The caller must then
// say which ones its answer lacks.
func AllowUnread(ctx context.Context) context.Context {
	return context.WithValue(ctx, unreadKey{}, new(sync.Map))
}

// UnreadParts names the collections that reads with this context have left out, in order.
func UnreadParts(ctx context.Context) (names []string) {
	unread, allowed := ctx.Value(unreadKey{}).(*sync.Map)
	if !allowed {
		return nil
	}
	for name := range unread.Range {
		names = append(names, name.(string))
	}
	slices.Sort(names)
	return names
}

// skipDamaged tells whether a read may leave a collection out: it is damaged, and the context is from AllowUnread.
// The collection is then noted as unread.
func (l Layout) skipDamaged(ctx context.Context, name string) bool {
	unread, allowed := ctx.Value(unreadKey{}).(*sync.Map)
	if !allowed || !l.isDamaged(name) {
		return false
	}
	unread.Store(name, true)
	return true
}
