package datadir

import (
	"context"
	"errors"
	"fmt"
	"os"

	"ladder/backend/store/files"
	"ladder/backend/store/postgres"
	"ladder/backend/webhooks"
)

// The webhooks move with the quiz, each with its cursor and its deliveries.

func (d *Dir) moveWebhooksToDatabase(ctx context.Context, db *postgres.Store) error {
	file, err := files.ReadWebhookFile(d.config.Data)
	if err == nil {
		err = postgres.Webhooks{Store: db}.Replace(ctx, file.FromDatabase, file.Webhooks)
	}
	if err != nil {
		return fmt.Errorf("take the webhooks into PostgreSQL: %w", err)
	}
	return nil
}

// removeWebhookFile is for a directory that is on record as using the database. The file would only go
// stale, and keep the secrets of webhooks that have since been deleted.
func (d *Dir) removeWebhookFile() error {
	err := os.Remove(d.File(files.WebhooksName))
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return err
}

// moveWebhooksToFile leaves them in the database too, in case the move is interrupted.
func (d *Dir) moveWebhooksToFile(ctx context.Context, db *postgres.Store) error {
	hooks, err := webhooks.All(ctx, postgres.Webhooks{Store: db})
	if err != nil {
		return fmt.Errorf("bring the webhooks back from PostgreSQL: %w", err)
	}
	file := files.WebhookFile{Webhooks: hooks}
	for _, hook := range hooks {
		file.FromDatabase = append(file.FromDatabase, hook.ID)
	}
	return file.Save(d.config.Data)
}
