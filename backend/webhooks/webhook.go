// Package webhooks sends the feed's events to the URLs that an admin has set, each at least once.
package webhooks

import (
	"cmp"
	"context"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/events"
)

const (
	// maxPending is how many deliveries a webhook may owe. Later events wait in the feed until there is room.
	maxPending = 1000
	// maxFinished is how many finished deliveries a webhook remembers.
	maxFinished = 200
)

// Store keeps the webhooks. A change is durable when its call returns. A call that names a webhook which is
// not there fails with backend.ErrUnknownWebhook.
type Store interface {
	// IDs lists the webhooks, oldest first.
	IDs(ctx context.Context) ([]string, error)
	Get(ctx context.Context, id string) (Webhook, error)
	// Add fails with backend.ErrTooManyWebhooks if there are already that many.
	Add(ctx context.Context, hook Webhook, limit int) error
	// Update stores what change makes of a webhook, unless change fails. No other update of it runs meanwhile.
	Update(ctx context.Context, id string, change func(*Webhook) error) error
	Delete(ctx context.Context, id string) error
}

// Settings are what an admin chooses. An empty list lets every event through.
type Settings struct {
	URL   string              `json:"url"`
	Types []backend.EventType `json:"types"`
	Games []string            `json:"games"`
}

// Webhook is one receiver with all that it is owed. The cursor and the deliveries are stored together, so
// each event is either still ahead in the feed or among the deliveries. Its JSON form is a stored format.
type Webhook struct {
	ID string `json:"id"`
	Settings
	Secret    string         `json:"secret"`
	CreatedAt backend.Millis `json:"created_at"`
	Cursor    string         `json:"cursor"`
	Pending   []Delivery     `json:"pending"`
	Finished  []Delivery     `json:"finished"` // in the order in which they finished
}

// Delivery is one event on its way to one receiver. It has no copy of the event, which is read for each
// attempt, so a player who has been erased meanwhile is not sent. Its JSON form is a stored format.
type Delivery struct {
	EventID  string            `json:"id"`
	Type     backend.EventType `json:"type"`
	GameID   string            `json:"game_id,omitempty"`
	QueuedAt backend.Millis    `json:"queued_at"`
	Attempts int               `json:"attempts,omitempty"`
	Last     Attempt           `json:"last,omitzero"`
	// DueAt is 0 for what an admin has asked for, which puts it ahead of the rest.
	DueAt backend.Millis `json:"due_at,omitempty"`
	// ClaimedUntil keeps other instances off a delivery that is being sent. It runs out if its instance dies.
	ClaimedUntil backend.Millis `json:"claimed_until,omitempty"`
}

// Attempt is how one try at a delivery ended. The zero Attempt is one that was not made.
type Attempt struct {
	At         backend.Millis `json:"at"`
	HTTPStatus int            `json:"http_status,omitempty"`
	Failure    Failure        `json:"failure,omitempty"` // empty if the receiver took the event
}

// TestType is the type of the message that an admin sends to try a receiver. It is in no feed.
const TestType backend.EventType = "webhook.test"

// Clone returns a copy whose deliveries can be changed.
func (w Webhook) Clone() Webhook {
	w.Pending = slices.Clone(w.Pending)
	w.Finished = slices.Clone(w.Finished)
	return w
}

func (s Settings) wants(event *backend.Event) bool {
	wantsType := len(s.Types) == 0 || slices.Contains(s.Types, event.Type)
	wantsGame := len(s.Games) == 0 || slices.Contains(s.Games, event.GameID)
	return wantsType && wantsGame
}

func indexOf(deliveries []Delivery, eventID string) int {
	return slices.IndexFunc(deliveries, func(d Delivery) bool { return d.EventID == eventID })
}

// take moves the cursor over a page of the feed, and queues the events that the webhook wants.
func (w *Webhook) take(page events.Page, now backend.Millis) {
	w.Cursor = page.Next
	for _, event := range page.Events {
		if !w.wants(&event) {
			continue
		}
		// A log that was restored from an older copy can make an event again.
		if _, known := w.makeDue(event.ID, now); !known {
			w.Pending = append(w.Pending, Delivery{EventID: event.ID, Type: event.Type, GameID: event.GameID, QueuedAt: now, DueAt: now})
		}
	}
}

// makeDue sets the time of a delivery's next attempt, also if it had finished.
func (w *Webhook) makeDue(eventID string, at backend.Millis) (_ Delivery, known bool) {
	if i := indexOf(w.Finished, eventID); i >= 0 {
		w.Pending = append(w.Pending, w.Finished[i])
		w.Finished = slices.Delete(w.Finished, i, i+1)
	}
	i := indexOf(w.Pending, eventID)
	if i < 0 {
		return Delivery{}, false
	}
	w.Pending[i].DueAt = at
	return w.Pending[i], true
}

// sendable returns the pending deliveries whose events this stage can read. At v2 the others wait, since
// their games have stayed in PostgreSQL.
func (w *Webhook) sendable(feed *events.Feed) []*Delivery {
	var deliveries []*Delivery
	for i := range w.Pending {
		delivery := &w.Pending[i]
		if delivery.Type == TestType || feed.Covers(delivery.GameID) {
			deliveries = append(deliveries, delivery)
		}
	}
	return deliveries
}

// due returns the deliveries that should be sent now, with those first that have waited longest.
func (w *Webhook) due(feed *events.Feed, now backend.Millis) []*Delivery {
	due := slices.DeleteFunc(w.sendable(feed), func(d *Delivery) bool { return d.DueAt > now || d.ClaimedUntil > now })
	slices.SortStableFunc(due, func(a, b *Delivery) int { return cmp.Compare(a.DueAt, b.DueAt) })
	return due
}

// record ends the claim on a delivery, and notes its attempt. pause is how long a failure makes it wait.
func (w *Webhook) record(claimed Delivery, attempt Attempt, pause time.Duration) {
	i := indexOf(w.Pending, claimed.EventID)
	if i < 0 || w.Pending[i].ClaimedUntil != claimed.ClaimedUntil {
		return // the claim ran out, and another instance has taken over
	}
	delivery := &w.Pending[i]
	delivery.ClaimedUntil = 0
	if attempt == (Attempt{}) {
		return
	}
	delivery.Attempts++
	delivery.Last = attempt
	if delivery.DueAt != claimed.DueAt {
		return // an admin has asked for it again since the attempt began
	}
	if delivery.needsRetry() {
		delivery.DueAt = backend.MillisOf(attempt.At.Time().Add(pause))
		return
	}
	w.Finished = append(w.Finished, *delivery)
	w.Finished = w.Finished[max(0, len(w.Finished)-maxFinished):]
	w.Pending = slices.Delete(w.Pending, i, i+1)
}

// needsRetry reports whether the last attempt leaves the delivery owed. A test is tried only once.
func (d *Delivery) needsRetry() bool {
	return d.Last.Failure != "" && d.Last.Failure != EventGone && d.Type != TestType
}

// backOff returns the pause after an attempt that follows so many others: 1 s, doubling up to an hour.
func backOff(earlierAttempts int) time.Duration {
	return min(time.Second<<min(earlierAttempts, 12), time.Hour)
}
