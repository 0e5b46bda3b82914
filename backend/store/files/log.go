// Package files keeps one game's log in memory under an RWMutex. A journal makes each append
// durable; scores.json and contest.json, each with a .bak, are written behind it.
package files

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"ladder/backend"
	"ladder/backend/ranking"
	"ladder/backend/store/journal"
)

// Log is a backend.Log that holds one game.
type Log struct {
	journal   journal.Journal
	saver     saver
	recovered bool

	appending sync.Mutex // held while deciding, when readers may go on

	mu       sync.RWMutex
	head     backend.Head
	position uint64    // in the journal, of the last append
	appended time.Time // when that was
	records  []*backend.Record
	// Indexes, of sequence numbers.
	byID     map[string][]int64 // a screened score has several records
	latest   map[string]int64   // each user's last record
	previous []int64            // for each record, the same user's one before
	facts    []int64
}

func newLog(dir string, journal journal.Journal) *Log {
	l := &Log{journal: journal, byID: map[string][]int64{}, latest: map[string]int64{}}
	l.saver.scores.path = filepath.Join(dir, ScoresFile)
	l.saver.contest.path = filepath.Join(dir, ContestFile)
	return l
}

func (l *Log) index(record *backend.Record) {
	l.head.Advance(record)
	l.records = append(l.records, record)
	l.byID[record.ID] = append(l.byID[record.ID], record.Seq)
	l.previous = append(l.previous, l.latest[record.UserID])
	l.latest[record.UserID] = record.Seq
	if record.Kind != backend.KindScore {
		l.facts = append(l.facts, record.Seq)
	}
}

func (l *Log) currentHead() backend.Head {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.head
}

// Heads returns the game's head, if it has been created.
func (l *Log) Heads(context.Context) ([]backend.Head, error) {
	if head := l.currentHead(); head.Game != nil {
		return []backend.Head{head}, nil
	}
	return nil, nil
}

// Head returns the game's head, or ErrUnknownGame.
func (l *Log) Head(_ context.Context, gameID string) (backend.Head, error) {
	if head := l.currentHead(); head.Game != nil && head.Game.ID == gameID {
		return head, nil
	}
	return backend.Head{}, backend.ErrUnknownGame
}

// Create starts the game and writes its files. It fails with ErrGameExists if there is any game already.
func (l *Log) Create(_ context.Context, first backend.Record) error {
	l.appending.Lock()
	defer l.appending.Unlock()
	if game := l.currentHead().Game; game != nil {
		return backend.ErrGameExists.With(game.ID)
	}
	if err := l.store([]backend.Record{first}); err != nil {
		return err
	}
	return l.checkpoint()
}

// Append returns once what decide returns is in the journal.
func (l *Log) Append(_ context.Context, game backend.GameKey, decide backend.Decide) error {
	l.appending.Lock()
	defer l.appending.Unlock()
	head := l.currentHead()
	if head.Game == nil || head.Game.Key != game {
		return backend.ErrUnknownGame
	}
	records, err := decide(head)
	if err != nil || len(records) == 0 {
		return err
	}
	return l.store(records)
}

func (l *Log) store(records []backend.Record) error {
	position, err := l.journal.Append(records)
	if err != nil {
		return backend.ErrStorage.Because(err)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for i := range records {
		l.index(&records[i])
	}
	l.position = position
	l.appended = time.Now()
	return nil
}

// Read returns the selected records in order, from memory.
func (l *Log) Read(_ context.Context, selection backend.Selection) ([]backend.Record, error) {
	if selection.Game == 0 && len(selection.IDs) == 0 {
		return nil, errors.New("a selection needs a game or ids")
	}
	candidates := l.candidates(selection)
	var selected []backend.Record
	for i := range candidates {
		if selection.NewestFirst {
			i = len(candidates) - 1 - i
		}
		if record := candidates[i]; matches(record, &selection) {
			selected = append(selected, *record)
			if len(selected) == selection.Limit {
				break
			}
		}
	}
	return selected, nil
}

// candidates narrows a selection down through the best index. Stored records never change, so the
// result is good after the lock is gone.
func (l *Log) candidates(selection backend.Selection) []*backend.Record {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if l.head.Game == nil || selection.Game != 0 && selection.Game != l.head.Game.Key {
		return nil
	}
	after, upTo := min(selection.After, l.head.Seq), l.head.Seq
	if selection.UpTo != 0 {
		upTo = max(after, min(upTo, selection.UpTo))
	}
	var seqs []int64
	switch {
	case len(selection.IDs) > 0:
		for _, id := range selection.IDs {
			seqs = append(seqs, l.byID[id]...)
		}
	case len(selection.Users) > 0:
		for _, userID := range slices.Compact(slices.Sorted(slices.Values(selection.Users))) {
			for seq := l.latest[userID]; seq > after; seq = l.previous[seq-1] {
				seqs = append(seqs, seq)
			}
		}
	case selection.Only != 0 && selection.Only != backend.Scores:
		seqs = slices.Clone(l.facts)
	default:
		return l.records[after:upTo]
	}
	slices.Sort(seqs)
	var records []*backend.Record
	for _, seq := range slices.Compact(seqs) {
		if seq > after && seq <= upTo {
			records = append(records, l.records[seq-1])
		}
	}
	return records
}

func matches(record *backend.Record, selection *backend.Selection) bool {
	if selection.Only != 0 && record.Kind.Class() != selection.Only {
		return false
	}
	if len(selection.Kinds) > 0 && !slices.Contains(selection.Kinds, record.Kind) {
		return false
	}
	if selection.NotImported && record.Source == backend.FromImport {
		return false
	}
	if len(selection.IDs) > 0 && len(selection.Users) > 0 && !slices.Contains(selection.Users, record.UserID) {
		return false // only one of the two was used as an index
	}
	return selection.NameContains == "" || strings.Contains(ranking.SearchKey(record), selection.NameContains)
}
