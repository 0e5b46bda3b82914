package webhooks

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"ladder/backend"
	"ladder/backend/events"
	"ladder/backend/lib/batch"
)

const (
	pollInterval = time.Second
	// batchSize deliveries share one claim, one read of their events and one update of their webhook.
	batchSize   = 200
	maxParallel = 32 // requests to one webhook, from one instance

	// A batch starts requests for startWindow, and the last may take requestTimeout. Its claim outlasts both.
	startWindow    = 5 * time.Second
	requestTimeout = 10 * time.Second
	claimTime      = 20 * time.Second
	// shutdownGrace is how long a server that is stopping waits to store what it has sent.
	shutdownGrace = time.Second
)

// Run sends events until ctx ends. Each webhook has a sender of its own, so none waits for another's receiver.
// Any number of instances may run on one Store.
func (s *Service) Run(ctx context.Context) error {
	var running sync.WaitGroup
	defer running.Wait()
	stops := map[string]context.CancelFunc{}
	return batch.Every(ctx, s.Paced(pollInterval), "list the webhooks", func(ctx context.Context) error {
		ids, err := s.Store.IDs(ctx)
		if err != nil {
			return err
		}
		for id, stop := range stops {
			if !slices.Contains(ids, id) {
				stop()
				delete(stops, id)
			}
		}
		for _, id := range ids {
			if stops[id] == nil {
				ctx, stop := context.WithCancel(ctx)
				stops[id] = stop
				sender := &sender{id: id, store: s.Store, feed: s.Feed, paced: s.Paced, client: newClient(s.Paced(requestTimeout))}
				running.Go(func() { sender.run(ctx) })
			}
		}
		return nil
	})
}

// sender is one instance's work for one webhook.
type sender struct {
	id     string
	store  Store
	feed   *events.Feed
	paced  func(time.Duration) time.Duration
	client *http.Client

	warnedAt time.Time
}

func (s *sender) run(ctx context.Context) {
	defer s.client.CloseIdleConnections()
	_ = batch.Every(ctx, s.paced(pollInterval), "send to webhook "+s.id, s.catchUp) // which never fails
}

// catchUp sends batches until nothing is due.
func (s *sender) catchUp(ctx context.Context) error {
	for ctx.Err() == nil {
		busy, err := s.step(ctx)
		if errors.Is(err, backend.ErrUnknownWebhook) {
			return nil // it has been deleted, and Run is about to stop this sender
		}
		if err != nil || !busy {
			return err
		}
	}
	return nil
}

// step queues a page of the feed, and sends a batch. If there is nothing to do, it writes nothing.
func (s *sender) step(ctx context.Context) (busy bool, err error) {
	hook, err := s.store.Get(ctx, s.id)
	if err != nil {
		return false, err
	}
	page := events.Page{Next: hook.Cursor}
	if room := maxPending - len(hook.sendable(s.feed)); room > 0 {
		page, err = s.feed.After(ctx, hook.Cursor, min(room, batchSize))
		if err != nil {
			return false, err
		}
	}
	if page.Next == hook.Cursor && len(hook.due(s.feed, now())) == 0 {
		return false, nil
	}

	var claimed []Delivery
	err = s.store.Update(ctx, s.id, func(latest *Webhook) error {
		if latest.Cursor == hook.Cursor { // or else another instance has queued the page
			latest.take(page, now())
		}
		claimed = s.claim(latest)
		return nil
	})
	if err != nil || len(claimed) == 0 {
		return true, err
	}
	attempts := make([]Attempt, len(claimed))
	err = s.send(ctx, &hook, claimed, attempts)
	s.warn(attempts)
	return true, errors.Join(err, s.record(ctx, claimed, attempts))
}

func (s *sender) claim(hook *Webhook) []Delivery {
	until := backend.MillisOf(time.Now().Add(s.paced(claimTime)))
	due := hook.due(s.feed, now())
	var claimed []Delivery
	for _, delivery := range due[:min(len(due), batchSize)] {
		delivery.ClaimedUntil = until
		claimed = append(claimed, *delivery)
	}
	return claimed
}

// send fills in an attempt for each delivery that it gets to. A slow receiver leaves some for the next batch.
func (s *sender) send(ctx context.Context, hook *Webhook, deliveries []Delivery, attempts []Attempt) error {
	messages, err := s.messages(ctx, deliveries)
	if err != nil {
		return err
	}
	lastStart := time.Now().Add(s.paced(startWindow))
	var requests errgroup.Group
	requests.SetLimit(maxParallel)
	for i, delivery := range deliveries {
		message, found := messages[delivery.EventID]
		if !found {
			attempts[i] = Attempt{At: now(), Failure: EventGone}
			continue
		}
		requests.Go(func() error {
			if time.Now().After(lastStart) {
				return nil
			}
			body, err := json.Marshal(message)
			if err != nil {
				return fmt.Errorf("encode event %s: %w", delivery.EventID, err)
			}
			attempts[i], err = post(ctx, s.client, hook, delivery.EventID, body)
			return err
		})
	}
	return requests.Wait()
}

type testMessage struct {
	ID   string            `json:"id"`
	Type backend.EventType `json:"type"`
	At   time.Time         `json:"at"`
}

// messages returns what is to be sent for each delivery, by its event's id. An event that is gone has none.
func (s *sender) messages(ctx context.Context, deliveries []Delivery) (map[string]any, error) {
	messages := map[string]any{}
	var ids []string
	for _, delivery := range deliveries {
		if delivery.Type == TestType {
			messages[delivery.EventID] = testMessage{ID: delivery.EventID, Type: TestType, At: delivery.QueuedAt.Time()}
		} else {
			ids = append(ids, delivery.EventID)
		}
	}
	found, err := s.feed.Find(ctx, ids...)
	for id, event := range found {
		messages[id] = event
	}
	return messages, err
}

// record stores a batch's attempts. It goes on briefly after ctx has ended, so that the next start neither
// repeats what has arrived nor waits for the claim to run out.
func (s *sender) record(ctx context.Context, claimed []Delivery, attempts []Attempt) error {
	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	stopWatching := context.AfterFunc(ctx, func() { time.AfterFunc(shutdownGrace, cancel) })
	defer stopWatching()
	return s.store.Update(lingering, s.id, func(hook *Webhook) error {
		for i, delivery := range claimed {
			hook.record(delivery, attempts[i], s.paced(backOff(delivery.Attempts)))
		}
		return nil
	})
}

// warn logs a failure at most once a minute. It names the webhook by its id, as any part of a URL may be a secret.
func (s *sender) warn(attempts []Attempt) {
	i := slices.IndexFunc(attempts, func(attempt Attempt) bool { return attempt.Failure != "" })
	if i < 0 || time.Since(s.warnedAt) < time.Minute {
		return
	}
	s.warnedAt = time.Now()
	slog.Warn("a webhook's delivery has failed", "webhook", s.id, "failure", attempts[i].Failure, "http_status", attempts[i].HTTPStatus)
}
