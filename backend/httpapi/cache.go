package httpapi

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"ladder/backend/follower"
)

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
	size    int                             // 0 until the body is known
	body    func() (json.RawMessage, error) // computes it once; other callers wait for that
}

// isCurrent reports whether the reply may be given to someone who has seen that version of the boards.
func (e *cachedReply) isCurrent(version follower.Version, now time.Time) bool {
	return e.version.Series == version.Series && e.version.Seq >= version.Seq && now.Before(e.expires)
}

// withCache runs a handler once for each URL and version of the game's boards.
func (a *api) withCache(handle handler) handler {
	return func(r *request) (any, error) {
		version, err := a.services.Followers.Version(r.ctx, r.gameID)
		if err != nil {
			return nil, err
		}
		url := r.echo.Request().URL
		entry := a.replies.entry(replyKey{url.RawPath, url.RawQuery}, version, a.options.Clock(), func() (json.RawMessage, error) {
			r.ctx = context.WithoutCancel(r.ctx) // others wait for this reply, even if its first caller leaves
			value, err := handle(r)
			if err != nil {
				return nil, err
			}
			return encode(value)
		})
		return entry.body()
	}
}

// entry returns the current reply for a key, or else a new one whose body comes from compute.
func (c *replyCache) entry(key replyKey, version follower.Version, now time.Time, compute func() (json.RawMessage, error)) *cachedReply {
	c.mu.Lock()
	defer c.mu.Unlock()
	if old := c.entries[key]; old != nil {
		if old.isCurrent(version, now) {
			return old
		}
		c.bytes -= old.size
	}
	if c.entries == nil {
		c.entries = map[replyKey]*cachedReply{}
	}
	entry := &cachedReply{version: version, expires: now.Add(replyLifetime)}
	entry.body = sync.OnceValues(func() (json.RawMessage, error) {
		body, err := compute()
		c.mu.Lock()
		defer c.mu.Unlock()
		switch {
		case c.entries[key] != entry: // it was replaced meanwhile
		case err != nil:
			delete(c.entries, key)
		default:
			entry.size = len(body) + len(key.query) + entryOverhead
			c.bytes += entry.size
		}
		if c.bytes > maxCachedBytes { // checked here, since many replies may be asked for before any has a size
			c.entries, c.bytes = nil, 0
		}
		return body, err
	})
	c.entries[key] = entry
	return entry
}
