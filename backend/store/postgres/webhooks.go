package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"ladder/backend"
	"ladder/backend/webhooks"
)

// Webhooks is the webhooks.Store of a database.
type Webhooks struct{ Store *Store }

// IDs lists the webhooks, oldest first, since an id starts with its time.
func (w Webhooks) IDs(ctx context.Context) ([]string, error) {
	return selectAll(ctx, w.Store, callTimeout, pgx.RowTo[string], "SELECT id FROM webhooks ORDER BY id")
}

// Get returns one webhook.
func (w Webhooks) Get(ctx context.Context, id string) (webhooks.Webhook, error) {
	found, err := selectAll(ctx, w.Store, callTimeout, pgx.RowTo[webhooks.Webhook], "SELECT document FROM webhooks WHERE id = $1", id)
	if err != nil {
		return webhooks.Webhook{}, err
	}
	if len(found) == 0 {
		return webhooks.Webhook{}, backend.ErrUnknownWebhook
	}
	return found[0], nil
}

// Add stores a new webhook, unless there are already that many.
func (w Webhooks) Add(ctx context.Context, hook webhooks.Webhook, limit int) error {
	var batch pgx.Batch
	batch.Queue("INSERT INTO webhooks SELECT $1, $2 WHERE (SELECT count(*) FROM webhooks) < $3", hook.ID, hook, limit).
		Exec(failUnlessChanged(backend.ErrTooManyWebhooks.With(limit)))
	return w.Store.execAlone(ctx, "webhooks", &batch)
}

// Update stores what change makes of a webhook, whose row is locked meanwhile.
func (w Webhooks) Update(ctx context.Context, id string, change func(*webhooks.Webhook) error) error {
	return transact(ctx, w.Store.writes, callTimeout, func(ctx context.Context, tx pgx.Tx) error {
		var hook webhooks.Webhook
		err := tx.QueryRow(ctx, "SELECT document FROM webhooks WHERE id = $1 FOR UPDATE", id).Scan(&hook)
		if errors.Is(err, pgx.ErrNoRows) {
			return backend.ErrUnknownWebhook
		}
		if err != nil {
			return err
		}
		if err := change(&hook); err != nil {
			return err
		}
		_, err = tx.Exec(ctx, "UPDATE webhooks SET document = $2 WHERE id = $1", id, hook)
		return err
	})
}

// Delete removes a webhook.
func (w Webhooks) Delete(ctx context.Context, id string) error {
	var batch pgx.Batch
	batch.Queue("DELETE FROM webhooks WHERE id = $1", id).Exec(failUnlessChanged(backend.ErrUnknownWebhook))
	return w.Store.execBatch(ctx, callTimeout, &batch)
}

// Replace removes some webhooks and stores others, all or nothing. Doing so twice changes nothing more.
func (w Webhooks) Replace(ctx context.Context, oldIDs []string, hooks []webhooks.Webhook) error {
	var batch pgx.Batch
	batch.Queue("DELETE FROM webhooks WHERE id = ANY($1)", oldIDs)
	for _, hook := range hooks {
		batch.Queue("INSERT INTO webhooks VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET document = $2", hook.ID, hook)
	}
	return w.Store.execBatch(ctx, longTimeout, &batch)
}

// failUnlessChanged returns a callback that fails a queued statement which has changed no row.
func failUnlessChanged(failure error) func(pgconn.CommandTag) error {
	return func(changed pgconn.CommandTag) error {
		if changed.RowsAffected() == 0 {
			return failure
		}
		return nil
	}
}
