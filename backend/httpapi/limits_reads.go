package httpapi

import "ladder/backend/limits"

// A read keeps nothing, but thousands of large ones at once would fill the memory all the same.

const (
	// longTable is more rows than a page asks for.
	longTable = 100
	// largeReply is more than the system takes from a write at once, whether or not the peer reads.
	largeReply = 64 << 10
	// downloadBytes is what a reply that is written in pieces counts as.
	downloadBytes = 8 << 20
)

// handleInTurn runs a route's handler, in turn if it is asked for a long table.
func (a *api) handleInTurn(route Route, r *request) (any, error) {
	rows := max(r.query.page.Size, r.query.size, len(r.query.Values["user_id"]))
	if rows <= longTable || route.isStream {
		return route.handle(r)
	}
	return a.inTurn(route.handle)(r)
}

// inTurn has limited callers run a handler a few at a time. It is for one that may take megabytes before the size
// of its reply is known, and so before that can be refused.
func (a *api) inTurn(handle handler) handler {
	return func(r *request) (any, error) {
		if !a.isLimited(r) {
			return handle(r)
		}
		release, err := a.services.Limits.AwaitTurn(r.ctx)
		if err != nil {
			return nil, err
		}
		defer release()
		value, err := handle(r)
		if err != nil || value == nil {
			return nil, err
		}
		return encode(value)
	}
}

// holding sets memory aside for as long as a limited caller takes to read a reply.
func (a *api) holding(r *request, bytes int, send func() error) error {
	if !a.isLimited(r) {
		return send()
	}
	release, err := a.services.Limits.Hold(limits.PartyOf(r.address(), a.vouchedFor(r)), bytes)
	if err != nil {
		return a.noteIfLimited(r, err)
	}
	defer release()
	return send()
}

// replyWithinLimits sends a handler's value. That of a write is never large, so none is refused once it is done.
func (a *api) replyWithinLimits(r *request, value any) error {
	body, err := encode(value)
	if err != nil {
		return err
	}
	if len(body) <= largeReply {
		return reply(r.echo, r.status, body)
	}
	return a.holding(r, len(body), func() error { return reply(r.echo, r.status, body) })
}

// limitingDownloads is for a handler that writes a reply of any length itself.
func (a *api) limitingDownloads(handle handler) handler {
	return func(r *request) (any, error) {
		return nil, a.holding(r, downloadBytes, func() error {
			_, err := handle(r)
			return err
		})
	}
}
