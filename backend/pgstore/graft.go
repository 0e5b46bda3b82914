package pgstore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/ranking"
)

// A graft adds one game's records, with new numbers, to a log that they were not written for. Each stays
// in its round, under its rules and behind its freeze, or else none is added.
type graft struct {
	store *Store
	batch *backend.Batch

	// What the log holds of the ids that the records have or name.
	logged   map[string]bool
	scores   map[string]bool
	verdicts map[string]backend.Status // the last one

	// The latest import: its new marker, and where its records ended in the journal's numbering.
	marker    backend.Record
	importEnd int64
}

// graft appends those of the records that the log lacks. base is the head that they were written after.
// It has no game if the journal has no pins.
func (s *Store) graft(ctx context.Context, game backend.GameKey, base backend.Head, records []backend.Record) error {
	_, err := s.headByKey(ctx, game)
	if errors.Is(err, backend.ErrUnknownGame) {
		err = s.createAgain(ctx, base.Game)
	}
	if err != nil {
		return err
	}
	// A record that kept its id, time and by chance its number would let the old ranks pass as current.
	now := max(backend.MillisOf(time.Now()), records[len(records)-1].At+1)
	return s.Append(ctx, game, func(head backend.Head) ([]backend.Record, error) {
		g := &graft{store: s, batch: backend.NewBatch(head, now.Time())}
		err := g.run(ctx, base, records)
		return g.batch.Records, err
	})
}

func (g *graft) run(ctx context.Context, base backend.Head, records []backend.Record) (err error) {
	if base.Game == nil {
		if base, err = inferBase(g.batch.Head, records); err != nil {
			return err
		}
	}
	if err := g.lookUp(ctx, records); err != nil {
		return err
	}
	return g.addAll(ctx, base, records)
}

// createAgain starts the log of a game that was registered after the database's copy was made.
func (s *Store) createAgain(ctx context.Context, state *backend.Game) error {
	if state == nil {
		return fmt.Errorf("%w: it has records of a game that the database lacks", ErrConflict)
	}
	deleted, err := s.DeletedGames(ctx)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(deleted, func(game *backend.Game) bool { return game.Key == state.Key }) {
		return conflict(state, "has been deleted from the database")
	}
	first := *state
	first.Round, first.Revision, first.RoundStart = 1, 1, 1
	first.FrozenAt, first.RosterAt, first.Shards = 0, 0, nil
	err = s.Create(ctx, ranking.FirstRecord(&first))
	if errors.Is(err, backend.ErrGameExists) {
		return conflict(state, "is another game in the database, registered under the same id")
	}
	return err
}

func conflict(game *backend.Game, cause string) error {
	return fmt.Errorf("%w: game %s %s", ErrConflict, game.ID, cause)
}

func (g *graft) lookUp(ctx context.Context, records []backend.Record) error {
	g.logged, g.scores, g.verdicts = map[string]bool{}, map[string]bool{}, map[string]backend.Status{}
	for chunk := range slices.Chunk(records, drainChunk) {
		var ids []string
		for i := range chunk {
			ids = append(ids, chunk[i].ID)
			if target := chunk[i].Details().Target; target != "" {
				ids = append(ids, target)
			}
		}
		stored, err := g.store.Read(ctx, backend.Selection{Game: g.batch.Game.Key, IDs: ids})
		if err != nil {
			return err
		}
		for i := range stored {
			g.note(&stored[i])
		}
	}
	return nil
}

func (g *graft) note(record *backend.Record) {
	g.logged[record.ID] = true
	switch record.Kind {
	case backend.KindScore:
		g.scores[record.ID] = true
	case backend.KindVerdict:
		g.verdicts[record.ID] = record.Detail.Verdict.Status
	}
}

// wants reports whether the log lacks a record and has a use for it. A fact about a score that was lost
// is left out, or it would take hold of that score if it were sent again.
func (g *graft) wants(record *backend.Record) bool {
	detail := record.Details()
	switch {
	case record.Kind == backend.KindVerdict: // which has the id of its score
		return g.scores[record.ID] && g.verdicts[record.ID] != detail.Verdict.Status
	case detail.Target != "":
		return g.scores[detail.Target] && !g.logged[record.ID]
	default:
		return !g.logged[record.ID]
	}
}

// addAll follows the journal's own state of the game from record to record.
func (g *graft) addAll(ctx context.Context, base backend.Head, records []backend.Record) error {
	caughtUp := false
	for i := range records {
		record := &records[i]
		if g.wants(record) {
			if !caughtUp {
				if err := g.catchUp(ctx, base); err != nil {
					return err
				}
				caughtUp = true
			}
			if err := g.add(record, base.Game); err != nil {
				return err
			}
		}
		base.Advance(record)
	}
	return nil
}

// add takes in a record that was written when the game was in that state.
func (g *graft) add(record *backend.Record, state *backend.Game) error {
	if err := g.checkMeaning(record, state); err != nil {
		return err
	}
	switch {
	case record.Details().State != nil:
		if err := g.repeatChange(record, state); err != nil {
			return err
		}
	case record.Kind == backend.KindImport:
		g.importEnd = record.Seq + record.Details().Spans
		g.marker = g.batch.Add(*record)
	default:
		g.batch.Add(*record)
	}
	if record.Seq <= g.importEnd {
		g.marker.Detail.Spans = g.batch.Seq - g.marker.Seq // the log may have had some of its rows
	}
	g.note(record)
	return nil
}

// checkMeaning refuses a record that would land in another round, or a score that would be read by other rules.
func (g *graft) checkMeaning(record *backend.Record, state *backend.Game) error {
	game, round := g.batch.Game, state.Round
	switch record.Kind {
	case backend.KindProfile, backend.KindErase:
		return nil // they hold in any round
	case backend.KindReset:
		round++
	case backend.KindScore:
		if !sameScoring(game, state) {
			return conflict(game, "has other rules in the database than its scores in the journal were made under")
		}
	}
	if round < game.Round {
		return conflict(game, fmt.Sprintf("is in round %d in the database, but the journal has records of round %d", game.Round, round))
	}
	return nil
}

func sameScoring(a, b *backend.Game) bool {
	return a.ScoreType == b.ScoreType && a.Order == b.Order && a.Decimals == b.Decimals
}
