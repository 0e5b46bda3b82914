package live

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"ladder/backend"
	"ladder/backend/calendar"
)

// room holds the groups of one game.
type room struct {
	groups map[board]*group // guarded by the hub's lock
	online atomic.Int64
}

// watcher is a seat in a group, and what its stream has been told from there.
type watcher struct {
	group  *group
	feed   *feed // nil if only the standing is watched
	deltas bool

	// Set on attaching, under the group's lock.
	stream *stream
	player *player
	index  int // in the group's watchers

	// Guarded by the stream's lock.
	table    *table
	online   int
	standing *message
	warning  *message // set from when the board was unavailable until the stream has been sent it again
}

// seat returns a watcher in a group that has just made sure of its board. It must be attached, or leave.
func (h *Hub) seat(ctx context.Context, watch Watch) (*watcher, error) {
	game, err := h.Games.Game(ctx, watch.GameID)
	if err != nil {
		return nil, err
	}
	w := &watcher{deltas: h.Resumable && watch.Deltas}
	if err := h.place(w, board{game.ID, game.Key, cmp.Or(watch.Dimension, calendar.AllTime), cmp.Or(watch.Format, defaultFormat)}, watch.Top); err != nil {
		return nil, err
	}
	if err := w.group.refresh(watch.Top); err != nil {
		w.leave()
		return nil, err
	}
	return w, nil
}

// place finds a watcher its group and feed, and starts them if it is the first.
func (h *Hub) place(w *watcher, key board, top int) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.life.Err() != nil {
		return errStopping
	}
	if h.rooms[key.gameID] == nil {
		h.rooms[key.gameID] = &room{groups: map[board]*group{}}
	}
	room := h.rooms[key.gameID]
	if room.groups[key] == nil {
		room.groups[key] = h.startGroup(room, key)
	}
	g := room.groups[key]
	g.mu.Lock()
	defer g.mu.Unlock()
	w.group = g
	g.seats++
	if top > 0 {
		if g.feeds[top] == nil {
			g.feeds[top] = h.wakeFeed(feedKey{key, top})
		}
		w.feed = g.feeds[top]
		w.feed.seats++
	}
	return nil
}

// attach makes this the stream's watcher, in place of any other, and sends it the table.
func (w *watcher) attach(s *stream, watch Watch) {
	if previous := s.detach(); previous != nil {
		previous.leave()
	}
	g := w.group
	g.mu.Lock()
	if !s.adopt(w) {
		g.mu.Unlock()
		w.leave()
		return
	}
	w.stream, w.index = s, len(g.watchers)
	g.watchers = append(g.watchers, w)
	g.room.online.Add(1)
	if w.feed != nil {
		w.start(g.editionOf(w.feed), w.feed.find(watch.LastEventID))
	}
	if watch.Player.UserID != "" {
		w.player = g.standings.add(w, watch.Player)
	}
	g.mu.Unlock()
	g.hub.eachGroup(g.gameID, (*group).noteCrowd)
}

// leave gives up the seat. The last one to leave stops the group.
func (w *watcher) leave() {
	g, h := w.group, w.group.hub
	h.mu.Lock()
	defer h.mu.Unlock()
	g.mu.Lock()
	defer g.mu.Unlock()
	if w.stream != nil {
		last := len(g.watchers) - 1
		g.watchers[w.index], g.watchers[last].index = g.watchers[last], w.index
		g.watchers = slices.Delete(g.watchers, last, last+1)
		g.room.online.Add(-1)
		for _, other := range g.room.groups {
			other.noteCrowd()
		}
	}
	if w.player != nil {
		g.standings.remove(w)
	}
	if w.feed != nil {
		if w.feed.seats--; w.feed.seats == 0 {
			delete(g.feeds, w.feed.top)
			h.restFeed(w.feed)
		}
	}
	if g.seats--; g.seats == 0 {
		g.stop()
		if delete(g.room.groups, g.board); len(g.room.groups) == 0 {
			delete(h.rooms, g.gameID)
		}
	}
}

// start sends the first table. known is the one that the peer has from an earlier stream, if any.
func (w *watcher) start(e *edition, known *table) {
	w.stream.ifWatching(w, func() {
		w.table = known
		w.sendTable(e)
	})
}

// show sends an edition if its table is news, or with recount if its online count is. It reports
// whether it did.
func (w *watcher) show(e *edition, recount bool) (sent bool) {
	w.stream.ifWatching(w, func() {
		sent = e.table != w.table || w.warning != nil || recount && e.online != w.online
		if sent {
			w.sendTable(e)
		}
	})
	return sent
}

func (w *watcher) sendTable(e *edition) {
	var to audience
	if w.deltas {
		to = audience{deltas: true, base: w.table}
	}
	w.table, w.online, w.warning = e.table, e.online, nil
	w.stream.enqueue(e.messageFor(to))
}

// tell sends the player's standing if it is news.
func (w *watcher) tell(standing *message) {
	w.stream.ifWatching(w, func() {
		if w.feed == nil {
			w.warning = nil // the standing is all that this stream carries
		}
		if w.warning == nil && (w.standing == nil || !bytes.Equal(standing.data, w.standing.data)) {
			w.standing = standing
			w.stream.enqueue(standing)
		}
	})
}

// warn says, once for each outage, that what the stream has been sent may be out of date.
func (w *watcher) warn() {
	w.stream.ifWatching(w, func() {
		if w.warning == nil {
			w.warning, w.standing = problemMessage(unavailableType, backend.ErrCatchingUp, w.stream.language), nil
			w.stream.enqueue(w.warning)
		}
	})
}

// recap returns messages that stand in for everything the watcher has been sent.
func (w *watcher) recap() []*message {
	var messages []*message
	if w.table != nil {
		e := edition{table: w.table, online: w.online, at: w.group.hub.Clock()}
		messages = append(messages, e.messageFor(audience{deltas: w.deltas}))
	}
	if w.standing != nil {
		messages = append(messages, w.standing)
	}
	if w.warning != nil {
		messages = append(messages, w.warning)
	}
	return messages
}
