package httpapi

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"ladder/backend/follower"
)

// Header values that every reply shares.
var (
	jsonType = []string{"application/json; charset=utf-8"}
	noStore  = []string{"no-store"}
)

func reply(c echo.Context, status int, value any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return replyEncoded(c, status, body)
}

func replyEncoded(c echo.Context, status int, body []byte) error {
	response := c.Response()
	header := response.Header()
	header[echo.HeaderContentType], header[echo.HeaderCacheControl] = jsonType, noStore
	header[echo.HeaderContentLength] = []string{strconv.Itoa(len(body))}
	response.WriteHeader(status)
	_, _ = response.Write(body) // a caller who has left needs no error
	return nil
}

// answer replies 200 with a call's result, or passes its error on.
func answer[T any](c echo.Context) func(T, error) error {
	return func(value T, err error) error {
		if err != nil {
			return err
		}
		return reply(c, http.StatusOK, value)
	}
}

// list replies 200 with a call's result under one name.
func list[T any](c echo.Context, name string) func([]T, error) error {
	return func(items []T, err error) error {
		if items == nil {
			items = []T{}
		}
		return answer[map[string][]T](c)(map[string][]T{name: items}, err)
	}
}

const (
	// replyLifetime bounds how long a change made through another instance can go unseen.
	replyLifetime = 100 * time.Millisecond
	// maxCachedBytes counts a little for each entry as well, so that it also bounds their number.
	maxCachedBytes = 32 << 20
	entryOverhead  = 1 << 10
)

// replyCache shares one encoded reply among everyone who asks the same of the same board.
type replyCache struct {
	mu      sync.Mutex
	entries map[replyKey]*cachedReply
	bytes   int
}

type replyKey struct{ path, query string }

type cachedReply struct {
	version follower.Version
	expires time.Time
	size    int
	body    func() ([]byte, error)
}

// shared replies with what compute gives for a public read of a game, computing it once for each
// version of the game's boards.
func (a *api) shared(c echo.Context, gameID string, compute func(context.Context) (any, error)) error {
	request := c.Request()
	version, err := a.can.Followers.Version(request.Context(), gameID)
	if err != nil {
		return err
	}
	body, err := a.replies.entry(replyKey{request.URL.RawPath, request.URL.RawQuery}, version, a.Clock(), func() ([]byte, error) {
		value, err := compute(context.WithoutCancel(request.Context()))
		if err != nil {
			return nil, err
		}
		return json.Marshal(value)
	}).body()
	if err != nil {
		return err
	}
	return replyEncoded(c, http.StatusOK, body)
}

func (r *replyCache) entry(key replyKey, version follower.Version, now time.Time, encode func() ([]byte, error)) *cachedReply {
	r.mu.Lock()
	defer r.mu.Unlock()
	old := r.entries[key]
	if old != nil && old.version.Series == version.Series && old.version.Seq >= version.Seq && now.Before(old.expires) {
		return old
	}
	if old != nil {
		r.bytes -= old.size
	}
	if r.entries == nil || r.bytes > maxCachedBytes {
		r.entries, r.bytes = map[replyKey]*cachedReply{}, 0
	}
	entry := &cachedReply{version: version, expires: now.Add(replyLifetime)}
	entry.body = sync.OnceValues(func() ([]byte, error) {
		body, err := encode()
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.entries[key] == entry {
			if entry.size = len(body) + len(key.query) + entryOverhead; err != nil {
				delete(r.entries, key)
			} else {
				r.bytes += entry.size
			}
		}
		return body, err
	})
	r.entries[key] = entry
	return entry
}
