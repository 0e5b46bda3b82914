package files

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"ladder/backend"
	"ladder/backend/lib/disk"
	"ladder/backend/webhooks"
)

// WebhooksName is the file that holds the webhooks of v2, with their secrets.
const WebhooksName = "webhooks.json"

// WebhookFile is that file's content, and a stored format.
type WebhookFile struct {
	Webhooks []webhooks.Webhook `json:"webhooks"`
	// FromDatabase lists the webhooks that PostgreSQL had when the directory went back to v2. The move to
	// PostgreSQL replaces just those, so one that has been deleted meanwhile does not come back.
	FromDatabase []string `json:"from_database,omitempty"`
}

// ReadWebhookFile returns an empty file if there is none.
func ReadWebhookFile(dir string) (file WebhookFile, err error) {
	err = disk.LoadJSON(filepath.Join(dir, WebhooksName), &file)
	return file, err
}

// Save replaces the file in a directory.
func (f WebhookFile) Save(dir string) error {
	return disk.SaveJSON(filepath.Join(dir, WebhooksName), f)
}

// Webhooks is the webhooks.Store of v2. It rewrites its file at each change.
type Webhooks struct {
	dir string

	mu   sync.Mutex
	file WebhookFile
}

// OpenWebhooks reads the webhooks of a directory.
func OpenWebhooks(dir string) (*Webhooks, error) {
	file, err := ReadWebhookFile(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot read the webhooks; restore their file, or remove it and add them again: %w", err)
	}
	return &Webhooks{dir: dir, file: file}, nil
}

// IDs lists the webhooks, oldest first.
func (w *Webhooks) IDs(context.Context) ([]string, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var ids []string
	for _, hook := range w.file.Webhooks {
		ids = append(ids, hook.ID)
	}
	return ids, nil
}

// Get returns one webhook.
func (w *Webhooks) Get(_ context.Context, id string) (webhooks.Webhook, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	i, err := w.find(id)
	if err != nil {
		return webhooks.Webhook{}, err
	}
	return w.file.Webhooks[i].Clone(), nil
}

// Add stores a new webhook, unless there are already that many.
func (w *Webhooks) Add(_ context.Context, hook webhooks.Webhook, limit int) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.file.Webhooks) >= limit {
		return backend.ErrTooManyWebhooks.With(limit)
	}
	return w.save(append(slices.Clone(w.file.Webhooks), hook))
}

// Update stores what change makes of a webhook.
func (w *Webhooks) Update(_ context.Context, id string, change func(*webhooks.Webhook) error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	i, err := w.find(id)
	if err != nil {
		return err
	}
	hooks := slices.Clone(w.file.Webhooks)
	hooks[i] = hooks[i].Clone()
	if err := change(&hooks[i]); err != nil {
		return err
	}
	return w.save(hooks)
}

// Delete removes a webhook.
func (w *Webhooks) Delete(_ context.Context, id string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	i, err := w.find(id)
	if err != nil {
		return err
	}
	return w.save(slices.Delete(slices.Clone(w.file.Webhooks), i, i+1))
}

func (w *Webhooks) find(id string) (int, error) {
	i := slices.IndexFunc(w.file.Webhooks, func(hook webhooks.Webhook) bool { return hook.ID == id })
	if i < 0 {
		return 0, backend.ErrUnknownWebhook
	}
	return i, nil
}

// save keeps the webhooks in memory only once the disk has them.
func (w *Webhooks) save(hooks []webhooks.Webhook) error {
	file := w.file
	file.Webhooks = hooks
	if err := file.Save(w.dir); err != nil {
		return backend.ErrStorage.Because(err)
	}
	w.file = file
	return nil
}
