package console

import (
	"encoding/json"
	"net/http"

	"helioscope/pipelines/store"
	"helioscope/platform/httpapi"
)

// tellingUnread lets a route answer without the store's damaged parts, and names those in the answer's header.
func tellingUnread(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, unread := store.AllowUnread(r.Context())
		next.ServeHTTP(&unreadWriter{ResponseWriter: w, unread: unread}, r.WithContext(ctx))
	})
}

type unreadWriter struct {
	http.ResponseWriter
	unread  *store.Unread
	started bool
}

func (w *unreadWriter) WriteHeader(status int) {
	w.started = true
	for _, part := range w.unread.Parts() {
		w.Header().Add(httpapi.UnreadHeader, part)
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w *unreadWriter) Write(content []byte) (int, error) {
	if !w.started {
		w.WriteHeader(http.StatusOK)
	}
	return w.ResponseWriter.Write(content)
}

// Unwrap lets http.ResponseController flush a tail.
func (w *unreadWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// withUnread adds the key "unread" to an answer that is a JSON object, if there are such parts.
func withUnread(answer any, parts []string) any {
	if len(parts) == 0 {
		return answer
	}
	encoded, err := json.Marshal(answer)
	var keys map[string]json.RawMessage
	if err != nil || json.Unmarshal(encoded, &keys) != nil || keys == nil {
		return answer
	}
	keys["unread"], _ = json.Marshal(parts) // Strings always encode.
	return keys
}
