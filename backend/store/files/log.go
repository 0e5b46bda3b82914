// Package files keeps one game's log in memory under an RWMutex. A journal makes each append
// durable; scores.json and contest.json, each with a .bak, are written behind it.
package files

import (
	"context"
	"path/filepath"
	"sync"
	"time"

	"ladder/backend"
	"ladder/backend/lib/packed"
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
	records  records
	byID     packed.Index // a screened score has several records
	byUser   packed.Index
}

func newLog(dir string, journal journal.Journal) *Log {
	l := &Log{journal: journal}
	l.saver.scores.path = filepath.Join(dir, ScoresFile)
	l.saver.contest.path = filepath.Join(dir, ContestFile)
	return l
}

func (l *Log) index(record *backend.Record) {
	l.head.Advance(record)
	l.records.add(record)
	l.byID.Add(record.ID)
	l.byUser.Add(record.UserID)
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
