package postgres

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math"
	"slices"

	"ladder/backend"
	"ladder/backend/store/journal"
)

// JournalFile is the name, in the data directory, of the journal that the database is written behind.
const JournalFile = "journal-postgres.db"

// ErrConflict means that the journal's records would mean something else at the end of the database's log.
var ErrConflict = errors.New("the journal cannot be added to this database")

// Recover empties a journal into the database. If that has meanwhile been restored from a backup, or
// written to from another directory, the records join the end of its log. If it fails, the journal stays
// whole and it may be repeated.
func (s *Store) Recover(ctx context.Context, journal journal.Journal) error {
	pins, err := journal.Pinned()
	if err != nil {
		return err
	}
	r := &recovery{store: s, journal: journal, heads: pins}
	err = r.each(func(records []backend.Record) error { return r.extend(ctx, records) })
	if errors.Is(err, ErrDiverged) {
		err = r.transferRest(ctx)
	}
	if errors.Is(err, ErrConflict) {
		return fmt.Errorf("%w; go back to the database that it was written for or, to give up those records, "+
			"stop Ladder, move %s out of the data directory, and run `ladder restore` with no file", err, JournalFile)
	} else if err != nil {
		return fmt.Errorf("store the journal: %w", err)
	}
	if err := r.finishErasures(ctx); err != nil {
		return fmt.Errorf("finish the journal's erasures: %w", err)
	}
	return journal.Release(r.position)
}

// recovery is one pass over a journal.
type recovery struct {
	store    *Store
	journal  journal.Journal
	position uint64     // how far the journal has been dealt with
	heads    knownHeads // as of that position
	erasures []string   // the ids of the erasures that it holds
}

// each passes the rest of the journal to do, a chunk at a time.
func (r *recovery) each(do func([]backend.Record) error) error {
	return drain(r.journal, &r.position, math.MaxUint64, func(records []backend.Record) error {
		// A crash between pinning a head and releasing the records before it leaves those behind.
		records = slices.DeleteFunc(records, func(record backend.Record) bool { return record.Seq <= r.heads[record.Game].Seq })
		for i := range records {
			if records[i].Kind == backend.KindErase {
				r.erasures = append(r.erasures, records[i].ID)
			}
		}
		return do(records)
	})
}

func (r *recovery) extend(ctx context.Context, records []backend.Record) error {
	if err := r.store.extend(ctx, records, r.heads.follows); err != nil {
		return err
	}
	r.heads.advance(records)
	return nil
}

// transferRest stores each game's records in one transaction, so that a repeat finds all of them or none.
// One game's conflict does not keep the others out.
func (r *recovery) transferRest(ctx context.Context) error {
	var rest []backend.Record
	err := r.each(func(records []backend.Record) error {
		rest = append(rest, records...)
		return nil
	})
	if err != nil {
		return err
	}
	byGame := groupByGame(rest)
	var conflicts []error
	for _, game := range slices.Sorted(maps.Keys(byGame)) {
		err := r.extendOrTransfer(ctx, game, byGame[game])
		if errors.Is(err, ErrConflict) {
			conflicts = append(conflicts, err)
		} else if err != nil {
			return err
		}
	}
	return errors.Join(conflicts...)
}

func (r *recovery) extendOrTransfer(ctx context.Context, game backend.GameKey, records []backend.Record) error {
	reason := r.extend(ctx, records)
	if !errors.Is(reason, ErrDiverged) {
		return reason
	}
	added, err := r.store.transfer(ctx, game, r.heads[game], records)
	if err == nil && added > 0 {
		slog.Warn("added the journal's records to the end of the log", "records", added, "reason", causeOf(reason))
	}
	return err
}

// finishErasures blanks again the records that the journal or a backup has brought back.
func (r *recovery) finishErasures(ctx context.Context) error {
	if len(r.erasures) == 0 {
		return nil
	}
	facts, err := r.store.Read(ctx, backend.Selection{IDs: r.erasures})
	if err != nil {
		return err
	}
	for _, fact := range facts {
		if fact.UserID == "" {
			continue
		}
		if err := r.store.Scrub(ctx, fact.UserID, map[backend.GameKey]int64{fact.Game: fact.Seq}); err != nil {
			return err
		}
	}
	return nil
}

// drainChunk is about how many records go into one COPY.
const drainChunk = 20_000

// drain hands store a journal's records after a position and up to another, a chunk at a time. It moves the
// position past each chunk that was stored.
func drain(journal journal.Journal, position *uint64, upTo uint64, store func([]backend.Record) error) error {
	for *position < upTo {
		var records []backend.Record
		last := *position
		for entry, err := range journal.Replay(*position) {
			if err != nil {
				return err
			}
			records = append(records, entry.Records...)
			last = entry.Position
			if len(records) >= drainChunk || last >= upTo {
				break
			}
		}
		if len(records) == 0 {
			return nil
		}
		if err := store(records); err != nil {
			return err
		}
		*position = last
	}
	return nil
}

// causeOf drops the words that unavailable adds for a client, which would mislead in the log.
func causeOf(err error) error {
	if ours, ok := errors.AsType[*backend.Error](err); ok {
		return ours.Unwrap()
	}
	return err
}
