package trail

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"math"
	"regexp"
	"sync"
	"time"

	"ladder/backend"
	"ladder/backend/lib/batch"
)

// Store keeps the entries.
type Store interface {
	// Put returns once the entries are durable. Each takes the place of one with its id, whose outcome
	// was Unknown. Putting the same again changes nothing.
	Put(ctx context.Context, entries []Entry) error
	// List returns the entries that a filter picks, newest first.
	List(ctx context.Context, filter Filter) ([]Entry, error)
}

// Service writes each entry twice: before its act with the outcome Unknown, and again afterwards. So
// wherever the server is killed, no act has taken effect without an entry.
type Service struct {
	store  Store
	clock  backend.Clock
	writes *batch.Queue[*write] // lets concurrent acts share their commits

	mu      sync.Mutex // guards the two below
	latest  int64      // the time in the last id, in microseconds
	repeats repeats
}

type write struct {
	entry Entry
	done  chan error
}

// New returns the trail that is kept in a store.
func New(store Store, clock backend.Clock) *Service {
	s := &Service{store: store, clock: clock, repeats: repeats{}}
	s.writes = batch.NewQueue(math.MaxInt, s.commit) // each write has a request that waits for it
	return s
}

// Begin gives an entry its id and its time, and makes it durable. If that fails, the act must not be done.
func (s *Service) Begin(entry *Entry) error {
	now := s.clock()
	entry.ID = s.nextID(now)
	entry.At = backend.MillisOf(now).Time()
	entry.Actor = clean(entry.Actor)
	entry.Outcome = Unknown
	begun := *entry
	begun.Details = maps.Clone(entry.Details) // the store may keep them, while the caller goes on adding to its own
	return s.put(begun)
}

// End stores what became of an act. If that fails, the entry stays as Begin left it.
func (s *Service) End(entry Entry, outcome Outcome) error {
	if outcome == Refused {
		entry = Entry{ID: entry.ID}
	}
	if entry.UserID == "" {
		entry.UserName = "" // no erasure could find it
	}
	entry.Outcome = outcome
	return s.put(entry)
}

var idPattern = regexp.MustCompile(`^[0-9a-f]{24}$`)

// nextID keeps an instance's entries in order even within one tick of its clock. The random end tells
// them from those of other instances.
func (s *Service) nextID(now time.Time) string {
	var random [5]byte
	_, _ = rand.Read(random[:]) // never fails
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest = max(s.latest+1, now.UnixMicro())
	return fmt.Sprintf("%014x%x", s.latest, random)
}

func (s *Service) put(entry Entry) error {
	w := &write{entry: entry, done: make(chan error, 1)}
	s.writes.Add(w)
	if err := <-w.done; err != nil {
		return backend.ErrStorage.Because(fmt.Errorf("write the audit trail: %w", err))
	}
	return nil
}

func (s *Service) commit(writes []*write) {
	entries := make([]Entry, len(writes))
	for i, w := range writes {
		entries[i] = w.entry
	}
	err := s.store.Put(context.Background(), entries) // a caller who hangs up is still recorded
	for _, w := range writes {
		w.done <- err
	}
}

// Close waits for the writes that are under way.
func (s *Service) Close() error {
	s.writes.Wait()
	return nil
}

// Page is a stretch of the trail, newest first.
type Page struct {
	Entries []Entry `json:"entries"`
	Next    string  `json:"next,omitempty"` // the Before that finds older ones, if there are any
}

var errBadCursor = backend.ErrBadValue.On("cursor", backend.Text{English: "the next of an earlier reply", Chinese: "先前响应中的 next"})

// Read returns the newest entries that a filter picks.
func (s *Service) Read(ctx context.Context, filter Filter) (Page, error) {
	if filter.Before != "" && !idPattern.MatchString(filter.Before) {
		return Page{}, errBadCursor
	}
	size := filter.Limit
	filter.Limit++ // one more tells whether there is another page
	entries, err := s.store.List(ctx, filter.cleaned())
	if err != nil {
		return Page{}, fmt.Errorf("read the audit trail: %w", err)
	}
	if len(entries) > size {
		return Page{Entries: entries[:size], Next: entries[size-1].ID}, nil
	}
	return Page{Entries: append([]Entry{}, entries...)}, nil
}
