package httpapi

import "cmp"

// maxEvents bounds a page of the feed, as each event has up to a hundred rows.
const maxEvents = 100

func (a *api) events(r *request) (any, error) {
	return a.services.Events.After(r.ctx, r.query.Get("after"), min(cmp.Or(r.query.limit, maxEvents), maxEvents))
}
