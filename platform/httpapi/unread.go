package httpapi

import (
	"context"
	"net/http"
	"sync"
)

// UnreadHeader names a damaged part of the store that an answer lacks. It stands once for each.
const UnreadHeader = "Helio-Unread"

type unreadKey struct{}

type unreadListener struct {
	tell func(part string)
	told sync.Map
}

// OnUnread returns a context in which a Client calls tell, once for each part that any of its answers lacks.
func OnUnread(ctx context.Context, tell func(part string)) context.Context {
	return context.WithValue(ctx, unreadKey{}, &unreadListener{tell: tell})
}

func tellUnread(ctx context.Context, header http.Header) {
	listener, listening := ctx.Value(unreadKey{}).(*unreadListener)
	if !listening {
		return
	}
	for _, part := range header.Values(UnreadHeader) {
		_, told := listener.told.LoadOrStore(part, true)
		if !told {
			listener.tell(part)
		}
	}
}
