package pgstore

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
)

// ErrDiverged means that records which were numbered elsewhere do not continue the database's log.
var ErrDiverged = errors.New("the database's log has gone another way")

// Extend stores records that already have their numbers, in one transaction. It passes over those that
// are there, so it may be repeated.
func (s *Store) Extend(ctx context.Context, records []backend.Record) error {
	byGame := groupByGame(records)
	return s.transact(ctx, timeFor(len(records)), func(ctx context.Context, tx pgx.Tx) error {
		locked, _ := tx.Query(ctx, selectHeads+" WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE", slices.Collect(maps.Keys(byGame)))
		rows, err := pgx.CollectRows(locked, scanHead)
		if err != nil {
			return err
		}
		if len(rows) < len(byGame) {
			return fmt.Errorf("%w: a game is missing from it", ErrDiverged)
		}
		var heads pgx.Batch
		games := map[backend.GameKey]*backend.Game{}
		missing := make([]backend.Record, 0, len(records))
		for _, row := range rows {
			head, err := s.complete(ctx, row)
			if err != nil {
				return err
			}
			news, err := s.beyond(ctx, head, byGame[row.key])
			if err != nil {
				return err
			}
			for i := range news {
				head.Advance(&news[i])
			}
			queueHead(&heads, head)
			games[row.key], missing = head.Game, append(missing, news...)
		}
		if err := copyRecords(ctx, tx.Conn().PgConn(), missing, func(key backend.GameKey) *backend.Game { return games[key] }, ""); err != nil {
			return err
		}
		return tx.SendBatch(ctx, &heads).Close()
	})
}

func groupByGame(records []backend.Record) map[backend.GameKey][]backend.Record {
	byGame := map[backend.GameKey][]backend.Record{}
	for _, record := range records {
		byGame[record.Game] = append(byGame[record.Game], record)
	}
	return byGame
}

// beyond returns the part of a run of records that comes after the head.
func (s *Store) beyond(ctx context.Context, head backend.Head, run []backend.Record) ([]backend.Record, error) {
	overlap := min(head.Seq-run[0].Seq+1, int64(len(run)))
	diverged := fmt.Errorf("%w: game %s is at %d, and these records start at %d", ErrDiverged, head.Game.ID, head.Seq, run[0].Seq)
	if overlap < 0 {
		return nil, diverged
	}
	if overlap > 0 {
		last := &run[overlap-1]
		stored, err := s.Read(ctx, backend.Selection{Game: last.Game, After: last.Seq - 1, UpTo: last.Seq})
		if err != nil {
			return nil, err
		}
		if len(stored) == 0 || stored[0].ID != last.ID {
			return nil, diverged
		}
	}
	return run[overlap:], nil
}
