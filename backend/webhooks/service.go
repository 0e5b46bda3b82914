package webhooks

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/events"
)

const maxWebhooks = 20

// Service is what an admin does with webhooks. Its Run sends the events.
type Service struct {
	Store Store
	Feed  *events.Feed
	// Paced scales every interval and time limit.
	Paced func(time.Duration) time.Duration
}

// Created is the only reply that has a webhook's secret.
type Created struct {
	ID     string `json:"id"`
	Secret string `json:"secret"`
}

// Create adds a webhook, which is sent the events that happen from now on.
func (s *Service) Create(ctx context.Context, settings Settings) (Created, error) {
	if err := settings.check(); err != nil {
		return Created{}, err
	}
	cursor, err := s.Feed.End(ctx)
	if err != nil {
		return Created{}, err
	}
	hook := Webhook{ID: backend.NewID(now()), Settings: settings, Secret: newSecret(), CreatedAt: now(), Cursor: cursor}
	if err := s.Store.Add(ctx, hook, maxWebhooks); err != nil {
		return Created{}, err
	}
	return Created{ID: hook.ID, Secret: hook.Secret}, nil
}

// newSecret returns a key in the form that Standard Webhooks gives it.
func newSecret() string {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // never fails
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}

// List describes the webhooks, oldest first.
func (s *Service) List(ctx context.Context) ([]Summary, error) {
	hooks, err := All(ctx, s.Store)
	var summaries []Summary
	for i := range hooks {
		summaries = append(summaries, hooks[i].summary())
	}
	return summaries, err
}

// All reads every webhook of a store, oldest first.
func All(ctx context.Context, store Store) ([]Webhook, error) {
	ids, err := store.IDs(ctx)
	if err != nil {
		return nil, err
	}
	var hooks []Webhook
	for _, id := range ids {
		hook, err := store.Get(ctx, id)
		if errors.Is(err, backend.ErrUnknownWebhook) {
			continue // it has just been deleted
		}
		if err != nil {
			return nil, err
		}
		hooks = append(hooks, hook)
	}
	return hooks, nil
}

// Delete removes a webhook with all that it is owed.
func (s *Service) Delete(ctx context.Context, id string) error { return s.Store.Delete(ctx, id) }

// Deliveries lists those of a webhook's deliveries that have a status, or all if that is empty, newest first.
func (s *Service) Deliveries(ctx context.Context, id string, status Status) ([]Report, error) {
	if status != "" && !slices.Contains(statuses, status) {
		return nil, backend.ErrNotOneOf.On("status", backend.List(statuses...), string(status))
	}
	hook, err := s.Store.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(hook.reports(), func(report Report) bool { return status != "" && report.Status != status }), nil
}

// SendTest queues a test message. While one is pending it returns that one, so tests cannot pile up.
func (s *Service) SendTest(ctx context.Context, id string) (report Report, err error) {
	err = s.Store.Update(ctx, id, func(hook *Webhook) error {
		i := slices.IndexFunc(hook.Pending, func(d Delivery) bool { return d.Type == TestType })
		if i < 0 {
			i = len(hook.Pending)
			hook.Pending = append(hook.Pending, Delivery{EventID: backend.NewID(now()), Type: TestType, QueuedAt: now()})
		}
		report = hook.Pending[i].pendingReport()
		return nil
	})
	return report, err
}

// Resend has one delivery sent again at once, with the same id, whatever its status.
func (s *Service) Resend(ctx context.Context, id, eventID string) (report Report, err error) {
	err = s.Store.Update(ctx, id, func(hook *Webhook) error {
		delivery, known := hook.makeDue(eventID, 0)
		if !known {
			return backend.ErrUnknownDelivery
		}
		report = delivery.pendingReport()
		return nil
	})
	return report, err
}

// Retry ends the back-off of all a webhook's pending deliveries, for a receiver that has been repaired.
func (s *Service) Retry(ctx context.Context, id string) (summary Summary, err error) {
	err = s.Store.Update(ctx, id, func(hook *Webhook) error {
		for i := range hook.Pending {
			hook.Pending[i].DueAt = min(hook.Pending[i].DueAt, now())
		}
		summary = hook.summary()
		return nil
	})
	return summary, err
}
