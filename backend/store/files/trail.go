package files

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"ladder/backend"
	"ladder/backend/lib/disk"
	"ladder/backend/trail"
)

// TrailName is the file of the audit trail. It has an entry on each line, and of lines with one id the last counts.
const TrailName = "audit.jsonl"

// moveChunk is how many entries another store is given at a time.
const moveChunk = 1000

// Trail is the trail.Store of v2, and the trail.Spool of the stages that write to PostgreSQL behind a journal.
// It keeps its entries in memory too.
type Trail struct {
	path   string
	moving chan struct{} // is full during a MoveTo

	mu      sync.Mutex
	entries []*trail.Entry // by id; the refused ones stay, since a database may have to be told of them
	// isTidy says that the file is there and ends with a whole line, so that it can be appended to.
	isTidy bool
}

// OpenTrail reads the trail of a directory.
func OpenTrail(dir string) (*Trail, error) {
	t := &Trail{path: filepath.Join(dir, TrailName), moving: make(chan struct{}, 1)}
	content, err := os.ReadFile(t.path)
	if errors.Is(err, fs.ErrNotExist) {
		return t, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read the audit trail: %w", err)
	}
	damaged := 0
	for line := range bytes.Lines(content) {
		var entry trail.Entry
		isWhole := bytes.HasSuffix(line, []byte("\n")) // one that a crash cut short was never acknowledged
		if json.Unmarshal(line, &entry) == nil && entry.ID != "" {
			t.keep(&entry)
		} else if isWhole {
			damaged++
		}
	}
	if damaged == 0 {
		return t, nil
	}
	slog.Warn("some lines of the audit trail cannot be read, and are left out", "lines", damaged)
	if err := os.WriteFile(asidePath(t.path), content, 0o600); err != nil { // a copy, so that a crash leaves a trail
		return nil, fmt.Errorf("set the damaged audit trail aside: %w", err)
	}
	return t, t.rewrite(t.entries)
}

// keep puts an entry in its place in memory.
func (t *Trail) keep(entry *trail.Entry) {
	i, found := slices.BinarySearchFunc(t.entries, entry.ID, func(e *trail.Entry, id string) int { return strings.Compare(e.ID, id) })
	if found {
		t.entries[i] = entry
	} else {
		t.entries = slices.Insert(t.entries, i, entry)
	}
}

// Put returns once the entries are on disk.
func (t *Trail) Put(_ context.Context, entries []trail.Entry) error {
	added := make([]*trail.Entry, len(entries))
	for i, entry := range entries {
		added[i] = &entry
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.isTidy {
		if err := t.rewrite(t.entries); err != nil {
			return err
		}
	}
	if err := t.append(added); err != nil {
		t.isTidy = false
		return err
	}
	for _, entry := range added {
		t.keep(entry)
	}
	return nil
}

func (t *Trail) append(entries []*trail.Entry) error {
	file, err := os.OpenFile(t.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return errors.Join(writeEntries(file, entries), file.Sync(), file.Close())
}

// rewrite replaces the file with one that has a line for each entry.
func (t *Trail) rewrite(entries []*trail.Entry) error {
	staged, err := disk.Stage(t.path, func(w io.Writer) error { return writeEntries(w, entries) })
	if err == nil {
		err = disk.Rename(staged, t.path)
	}
	t.isTidy = err == nil
	return err
}

func writeEntries(w io.Writer, entries []*trail.Entry) error {
	encoder := json.NewEncoder(w)
	for _, entry := range entries {
		if err := encoder.Encode(entry); err != nil {
			return err
		}
	}
	return nil
}

// List returns the entries that a filter picks, newest first.
func (t *Trail) List(_ context.Context, filter trail.Filter) ([]trail.Entry, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var found []trail.Entry
	for _, entry := range slices.Backward(t.entries) {
		if len(found) == filter.Limit {
			break
		}
		if entry.Outcome != trail.Refused && filter.Matches(entry) {
			found = append(found, *entry)
		}
	}
	return found, nil
}

// MoveTo puts the entries in another store, and then drops them. Put does not wait for that store.
func (t *Trail) MoveTo(ctx context.Context, store trail.Store) error {
	select {
	case t.moving <- struct{}{}:
		defer func() { <-t.moving }()
	case <-ctx.Done():
		return ctx.Err()
	}
	t.mu.Lock()
	waiting := slices.Clone(t.entries)
	t.mu.Unlock()
	if len(waiting) == 0 {
		return nil
	}
	moved := map[*trail.Entry]bool{}
	for chunk := range slices.Chunk(waiting, moveChunk) {
		entries := make([]trail.Entry, len(chunk))
		for i, entry := range chunk {
			entries[i] = *entry
			moved[entry] = true
		}
		if err := store.Put(ctx, entries); err != nil {
			return err
		}
	}
	if err := t.drop(moved); err != nil {
		return backend.ErrStorage.Because(err)
	}
	return nil
}

// drop goes by pointer, so that it keeps the new version of an entry whose act has ended meanwhile.
func (t *Trail) drop(moved map[*trail.Entry]bool) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	rest := slices.DeleteFunc(slices.Clone(t.entries), func(entry *trail.Entry) bool { return moved[entry] })
	if err := t.rewrite(rest); err != nil {
		return err
	}
	t.entries = rest
	return nil
}

// CopyFrom replaces the entries with all those of another store.
func (t *Trail) CopyFrom(ctx context.Context, store trail.Store) error {
	var all []*trail.Entry
	if err := trail.Scan(ctx, store, trail.Filter{}, func(entry trail.Entry) { all = append(all, &entry) }); err != nil {
		return err
	}
	slices.Reverse(all)
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.rewrite(all); err != nil {
		return err
	}
	t.entries = all
	return nil
}
