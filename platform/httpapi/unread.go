package httpapi

import (
	"context"
	"net/http"
	"sync"
)

// UnreadHeader names a damaged partition of the store that an answer leaves out. It is repeated for each one.
const UnreadHeader = "Helio-Unread"

type unreadKey struct{}

type unreadListener struct {
	report   func(partition string)
	reported sync.Map
}

// OnUnread returns a context in which a Client calls report, once for each partition that any of its answers lacks.
func OnUnread(ctx context.Context, report func(partition string)) context.Context {
	return context.WithValue(ctx, unreadKey{}, &unreadListener{report: report})
}

func reportUnread(ctx context.Context, header http.Header) {
	listener, listening := ctx.Value(unreadKey{}).(*unreadListener)
	if !listening {
		return
	}
	for _, partition := range header.Values(UnreadHeader) {
		_, reported := listener.reported.LoadOrStore(partition, true)
		if !reported {
			listener.report(partition)
		}
	}
}
