package pgstore

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"time"

	"ladder/backend"
)

// Recover empties a journal that an earlier run left behind. If the database has meanwhile been
// restored from a backup, or written to from another directory, the scores join the end of its log.
func (s *Store) Recover(ctx context.Context, journal backend.Journal) error {
	var stored uint64
	strayed := false
	err := drain(journal, &stored, math.MaxUint64, func(records []backend.Record) error {
		if !strayed {
			err := s.Extend(ctx, records)
			if strayed = errors.Is(err, ErrDiverged); !strayed {
				return err
			}
			slog.Warn("adding the journal's scores to the end of the log", "reason", err)
		}
		return s.graft(ctx, records)
	})
	return errors.Join(err, journal.Release(stored))
}

// graft appends, with new numbers, those of the records that the log lacks.
func (s *Store) graft(ctx context.Context, records []backend.Record) error {
	for game, run := range groupByGame(records) {
		err := s.Append(ctx, game, func(head backend.Head) ([]backend.Record, error) {
			ids := make([]string, len(run))
			for i := range run {
				ids[i] = run[i].ID
			}
			stored, err := s.Read(ctx, backend.Selection{Game: game, IDs: ids})
			known := map[string]bool{}
			for i := range stored {
				known[stored[i].ID] = true
			}
			batch := backend.NewBatch(head, time.Now())
			for _, record := range run {
				if record.Details().State != nil && !known[record.ID] {
					// It holds positions in the other log, and would undo whatever has been set since.
					slog.Error("a change of settings or state was left out; make it again", "game", head.Game.ID, "change", record.Kind)
				} else if !known[record.ID] && record.Kind != backend.KindImport {
					batch.Add(record)
				}
			}
			return batch.Records, err
		})
		if errors.Is(err, backend.ErrUnknownGame) {
			return errors.New("the journal holds scores of a game that this database lacks; start on the database that has it, " +
				"or give up those scores by starting with a new --data directory")
		} else if err != nil {
			return err
		}
	}
	return nil
}

// drainChunk is about how many records go into one COPY.
const drainChunk = 20_000

// drain passes a journal's records from one position to another to store, a chunk at a time.
func drain(journal backend.Journal, position *uint64, upTo uint64, store func([]backend.Record) error) error {
	for *position < upTo {
		var records []backend.Record
		last := *position
		for entry, err := range journal.Replay(*position) {
			if err != nil {
				return err
			}
			if records, last = append(records, entry.Records...), entry.Position; len(records) >= drainChunk || last >= upTo {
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
