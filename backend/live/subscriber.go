package live

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"ladder/backend"
	"ladder/backend/calendar"
)

// subscriber ties a stream to a topic, and remembers what the stream has been sent from it.
type subscriber struct {
	topic   *topic
	feed    *feed
	deltas  bool
	changes bool
	permit  func(context.Context) error
	// permitted is the state in which the permit last passed. Only the topic's run uses it.
	permitted permitState

	// Set by attach, under the topic's lock.
	stream *stream
	player *player
	index  int // in the topic's subscribers

	// What was last sent. Guarded by the stream's lock.
	table    *table
	online   int
	standing *message
	warning  *message // set from when the board was unavailable until the stream has been sent it again
}

func (sub *subscriber) wantsTable() bool { return sub.feed.top > 0 }

// subscribe returns a subscriber whose topic has just read its board. The caller must attach it to a
// stream, or else unsubscribe it.
func (h *Hub) subscribe(ctx context.Context, subscription Subscription) (*subscriber, error) {
	game, err := h.options.Games.Game(ctx, subscription.GameID)
	if err != nil {
		return nil, err
	}
	key := topicKey{game.ID, game.Key, cmp.Or(subscription.Dimension, calendar.AllTime), subscription.Group, cmp.Or(subscription.Format, defaultFormat)}
	sub, err := h.join(key, subscription.Top)
	if err != nil {
		return nil, err
	}
	sub.deltas = h.options.Resumable && subscription.Deltas
	sub.changes = subscription.Changes
	sub.permit = subscription.Permit
	err = sub.topic.reader.refresh(subscription.Top)
	if err == nil && sub.permit != nil {
		err = sub.permit(ctx) // after the read, which may have found that the game has become private
	}
	if err != nil {
		sub.unsubscribe()
		return nil, err
	}
	return sub, nil
}

// join returns a new subscriber, and starts its topic and feed if it is their first.
func (h *Hub) join(key topicKey, top int) (*subscriber, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.life.Err() != nil {
		return nil, errStopping
	}
	if h.games[key.gameID] == nil {
		h.games[key.gameID] = &watchedGame{topics: map[topicKey]*topic{}}
	}
	game := h.games[key.gameID]
	if game.topics[key] == nil {
		game.topics[key] = h.startTopic(game, key)
	}
	t := game.topics[key]
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.feeds[top] == nil {
		t.feeds[top] = h.takeFeed(key, top)
	}
	t.feeds[top].refs++
	return &subscriber{topic: t, feed: t.feeds[top]}, nil
}

// attach makes this the stream's subscriber, in place of any other, and sends it the table.
func (sub *subscriber) attach(s *stream, subscription Subscription) {
	s.unsubscribe()
	t := sub.topic
	t.mu.Lock()
	if !s.setSubscriber(sub) {
		t.mu.Unlock()
		sub.unsubscribe()
		return
	}
	sub.stream = s
	sub.index = len(t.subscribers)
	t.subscribers = append(t.subscribers, sub)
	t.game.online.Add(1)
	if sub.wantsTable() {
		first := t.firstUpdate(sub.feed)
		s.ifCurrent(sub, func() {
			sub.table = sub.feed.find(subscription.LastEventID) // the client has it from an earlier stream
			sub.enqueueUpdate(first)
		})
	}
	sub.sendChanged(t.hub.changedMessage()) // the page may have read before it was listening
	if subscription.UserID != "" {
		sub.player = t.standings.add(sub, subscription.UserID)
	}
	t.mu.Unlock()
	t.hub.eachTopic(t.key.gameID, (*topic).noteNews)
	if t.hub.life.Err() != nil { // the hub has closed, and may have missed this stream
		s.close()
	}
}

// unsubscribe undoes join and attach. The last subscriber to go stops the topic.
func (sub *subscriber) unsubscribe() {
	t, h := sub.topic, sub.topic.hub
	h.mu.Lock()
	defer h.mu.Unlock()
	t.mu.Lock()
	defer t.mu.Unlock()
	if sub.stream != nil {
		last := t.subscribers[len(t.subscribers)-1] // it fills the gap, so that no others need move
		last.index = sub.index
		t.subscribers[sub.index] = last
		t.subscribers = slices.Delete(t.subscribers, len(t.subscribers)-1, len(t.subscribers))
		t.game.online.Add(-1)
		for _, other := range t.game.topics {
			other.noteNews()
		}
	}
	if sub.player != nil {
		t.standings.remove(sub)
	}
	sub.feed.refs--
	if sub.feed.refs == 0 {
		delete(t.feeds, sub.feed.top)
		h.keepIdleFeed(sub.feed)
	}
	if len(t.feeds) == 0 {
		t.stop()
		delete(t.game.topics, t.key)
	}
	if len(t.game.topics) == 0 {
		delete(h.games, t.key.gameID)
	}
}

// sendUpdate sends an update if the stream needs its table, or with sendOnline if its online count has
// changed. It reports whether it did.
func (sub *subscriber) sendUpdate(u *update, sendOnline bool) (sent bool) {
	sub.stream.ifCurrent(sub, func() {
		needsTable := u.table != sub.table || sub.warning != nil
		needsOnline := sendOnline && u.online != sub.online
		if needsTable || needsOnline {
			sub.enqueueUpdate(u)
			sent = true
		}
	})
	return sent
}

// enqueueUpdate needs the stream's lock.
func (sub *subscriber) enqueueUpdate(u *update) {
	var as encoding
	if sub.deltas {
		as = encoding{deltas: true, base: sub.table}
	}
	sub.table, sub.online = u.table, u.online
	sub.warning = nil
	sub.stream.enqueue(u.message(as))
}

// sendStanding sends a player's standing, which is JSON or nil, if it has changed.
func (sub *subscriber) sendStanding(standing []byte, userID string) {
	sub.stream.ifCurrent(sub, func() {
		var m *message
		if sub.wantsTable() {
			m = standingMessage(standing)
		} else {
			m = flatStandingMessage(standing, userID)
			sub.warning = nil // the standing is all that this stream was waiting for
		}
		changed := sub.standing == nil || !bytes.Equal(m.data, sub.standing.data)
		if changed && sub.warning == nil {
			sub.standing = m
			sub.stream.enqueue(m)
		}
	})
}

// sendWarning says, once for each outage, that what the stream has been sent may be out of date.
func (sub *subscriber) sendWarning() {
	sub.stream.ifCurrent(sub, func() {
		if sub.warning == nil {
			sub.warning = problemMessage(unavailableType, backend.ErrCatchingUp, sub.stream.language)
			sub.standing = nil
			sub.stream.enqueue(sub.warning)
		}
	})
}

// currentState returns messages that can take the place of everything that the subscriber has been sent.
func (sub *subscriber) currentState() []*message {
	var messages []*message
	if sub.table != nil {
		u := update{table: sub.table, online: sub.online, at: sub.topic.hub.options.Clock()}
		messages = append(messages, u.message(encoding{deltas: sub.deltas}))
	}
	if sub.standing != nil {
		messages = append(messages, sub.standing)
	}
	if sub.changes {
		messages = append(messages, sub.topic.hub.changedMessage())
	}
	if sub.warning != nil {
		messages = append(messages, sub.warning)
	}
	return messages
}
