package postgres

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
	return s.extend(ctx, records, func(backend.Head, *backend.Record) bool { return true })
}

// extend is Extend with a further check. A log that has gone another way may by chance have the right
// length, so it asks follows about each game whose records start just after its head.
func (s *Store) extend(ctx context.Context, records []backend.Record, follows func(backend.Head, *backend.Record) bool) error {
	byGame := groupByGame(records)
	return transact(ctx, s.writes, timeFor(len(records)), func(ctx context.Context, tx pgx.Tx) error {
		locked, _ := tx.Query(ctx, selectHeads+" WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE", slices.Collect(maps.Keys(byGame)))
		rows, err := pgx.CollectRows(locked, scanHead)
		if err != nil {
			return err
		}
		if len(rows) < len(byGame) {
			return fmt.Errorf("%w: a game is missing from it", ErrDiverged)
		}
		var heads pgx.Batch
		missing := make([]backend.Record, 0, len(records))
		for _, row := range rows {
			head, err := s.withState(ctx, row)
			if err != nil {
				return err
			}
			run := byGame[row.key]
			if run[0].Seq == head.Seq+1 && !follows(head, &run[0]) {
				return fmt.Errorf("%w: game %s has other records up to %d", ErrDiverged, head.Game.ID, head.Seq)
			}
			news, err := s.beyond(ctx, head, run)
			if err != nil {
				return err
			}
			queueHead(&heads, advanced(head, news))
			missing = append(missing, news...)
		}
		if err := copyRecords(ctx, tx.Conn(), missing, ""); err != nil {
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

// beyond returns the part of a run of records that comes after the head. It fails with ErrDiverged if
// there is a gap before the run, or if the log has other records where the two overlap.
func (s *Store) beyond(ctx context.Context, head backend.Head, run []backend.Record) ([]backend.Record, error) {
	overlap := min(head.Seq-run[0].Seq+1, int64(len(run)))
	diverged := fmt.Errorf("%w: game %s is at %d, and these records start at %d", ErrDiverged, head.Game.ID, head.Seq, run[0].Seq)
	if overlap < 0 {
		return nil, diverged
	}
	if overlap > 0 {
		last := &run[overlap-1]
		stored, err := s.recordAt(ctx, last.Game, last.Seq)
		if err != nil {
			return nil, err
		}
		if stored.ID != last.ID || stored.At != last.At {
			return nil, diverged
		}
	}
	return run[overlap:], nil
}

// knownHeads is where each game's log ended when the database was last known to agree with the journal.
type knownHeads map[backend.GameKey]backend.Head

// follows reports whether a record was written after that very head.
func (k knownHeads) follows(head backend.Head, next *backend.Record) bool {
	if known, ok := k[next.Game]; ok {
		return sameHead(known, head)
	}
	return head.At <= next.At // all that can be told of the first release's journal, which has no pins
}

// advance moves the heads past records that have been stored.
func (k knownHeads) advance(records []backend.Record) {
	for i := range records {
		if head, ok := k[records[i].Game]; ok {
			head.Advance(&records[i])
			k[records[i].Game] = head
		}
	}
}

// sameHead compares all that the registry knows of a log, which is enough to tell two versions apart.
func sameHead(a, b backend.Head) bool {
	sameEnd := a.Seq == b.Seq && a.At == b.At
	sameScores := a.Scores == b.Scores && a.Volume == b.Volume
	return sameEnd && sameScores && a.Game.Revision == b.Game.Revision
}
