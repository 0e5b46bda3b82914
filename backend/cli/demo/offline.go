package demo

import (
	"bytes"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"

	"ladder/static"
)

const offlineScript = "/demo/offline.js"

// WithOfflinePlayers adds simulated players to v1's page.
func WithOfflinePlayers(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case offlineScript:
			w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
			_, _ = w.Write(static.OfflinePlayers)
		case "/":
			page := httptest.NewRecorder()
			next.ServeHTTP(page, httptest.NewRequestWithContext(r.Context(), http.MethodGet, "/", nil))
			maps.Copy(w.Header(), page.Header())
			w.Header().Del("Content-Length")
			w.Header().Del("ETag")
			content := page.Body.Bytes()
			end := bytes.LastIndex(content, []byte("</body>"))
			_, _ = w.Write(slices.Concat(content[:end], []byte(`<script type="module" src="`+offlineScript+`"></script>`), content[end:]))
		default:
			next.ServeHTTP(w, r)
		}
	})
}
