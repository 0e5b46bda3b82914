package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/ranking"
)

// A transfer adds one game's records, with new numbers, to a log that they were not written for. Each stays
// in its round, under its rules and behind its freeze, or else none is added.
type transfer struct {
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

// transfer appends those of the records that the log lacks. base is the head that they were written after.
// It has no game if the journal has no pins.
func (s *Store) transfer(ctx context.Context, game backend.GameKey, base backend.Head, records []backend.Record) (added int, err error) {
	_, err = s.headByKey(ctx, game)
	if errors.Is(err, backend.ErrUnknownGame) {
		err = s.createAgain(ctx, base.Game)
	}
	if err != nil {
		return 0, err
	}
	// The records get a later time. If one kept its id, its time and by chance its number, ranks that were
	// made from the lost log would pass as current.
	now := max(backend.MillisOf(time.Now()), records[len(records)-1].At+1)
	err = s.Append(ctx, game, func(head backend.Head) ([]backend.Record, error) {
		t := &transfer{
			store: s, batch: backend.NewBatch(head, now.Time()),
			logged: map[string]bool{}, scores: map[string]bool{}, verdicts: map[string]backend.Status{},
		}
		err := t.run(ctx, base, records)
		added = len(t.batch.Records)
		return t.batch.Records, err
	})
	return added, err
}

// run fills the batch. It follows the journal's own state of the game from record to record, so that each
// is judged by the round and the rules that it was written under.
func (t *transfer) run(ctx context.Context, base backend.Head, records []backend.Record) (err error) {
	if base.Game == nil {
		base, err = inferBase(t.batch.Head, records)
		if err != nil {
			return err
		}
	}
	if err := t.lookUp(ctx, records); err != nil {
		return err
	}
	first := slices.IndexFunc(records, func(record backend.Record) bool { return t.wants(&record) })
	if first < 0 {
		return nil
	}
	base = advanced(base, records[:first])
	if err := t.catchUp(ctx, base); err != nil {
		return err
	}
	for _, record := range records[first:] {
		if t.wants(&record) {
			if err := t.add(&record, base.Game); err != nil {
				return err
			}
		}
		base.Advance(&record)
	}
	return nil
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
	first.FrozenAt, first.RosterAt, first.PeopleAt, first.RegroupedAt, first.Shards = 0, 0, 0, 0, nil
	first.SetImporter(nil)
	err = s.Create(ctx, ranking.FirstRecord(&first))
	if errors.Is(err, backend.ErrGameExists) {
		return conflict(state, "is another game in the database, registered under the same id")
	}
	return err
}

func conflict(game *backend.Game, cause string) error {
	return fmt.Errorf("%w: game %s %s", ErrConflict, game.ID, cause)
}

// lookUp notes what the log already has of the records, and of the scores that they are about.
func (t *transfer) lookUp(ctx context.Context, records []backend.Record) error {
	for chunk := range slices.Chunk(records, drainChunk) {
		var ids []string
		for i := range chunk {
			ids = append(ids, chunk[i].ID)
			if target := chunk[i].Details().Target; target != "" {
				ids = append(ids, target)
			}
		}
		stored, err := t.store.Read(ctx, backend.Selection{Game: t.batch.Game.Key, IDs: ids})
		if err != nil {
			return err
		}
		for i := range stored {
			t.note(&stored[i])
		}
	}
	return nil
}

func (t *transfer) note(record *backend.Record) {
	t.logged[record.ID] = true
	switch record.Kind {
	case backend.KindScore:
		t.scores[record.ID] = true
	case backend.KindVerdict:
		t.verdicts[record.ID] = record.Detail.Verdict.Status
	}
}

// wants reports whether the log lacks a record and has a use for it. A fact about a score that was lost
// is left out, or it would take hold of that score if it were sent again.
func (t *transfer) wants(record *backend.Record) bool {
	detail := record.Details()
	switch {
	case record.Kind == backend.KindResult, record.Kind == backend.KindEvent: // they are worked out again from the log as it now is
		return false
	case record.Kind == backend.KindVerdict: // which has the id of its score
		return t.scores[record.ID] && t.verdicts[record.ID] != detail.Verdict.Status
	case detail.Target != "":
		return t.scores[detail.Target] && !t.logged[record.ID]
	default:
		return !t.logged[record.ID]
	}
}

// add takes in a record that was written when the game was in that state.
func (t *transfer) add(record *backend.Record, state *backend.Game) error {
	if err := t.checkMeaning(record, state); err != nil {
		return err
	}
	switch {
	case record.Details().State != nil:
		if err := t.repeatChange(record, state); err != nil {
			return err
		}
	case record.Kind == backend.KindImport:
		t.importEnd = record.Seq + record.Details().Spans
		t.marker = t.batch.Add(*record)
	default:
		t.batch.Add(*record)
	}
	if record.Seq <= t.importEnd {
		t.marker.Detail.Spans = t.batch.Seq - t.marker.Seq // the log may have had some of its rows
	}
	t.note(record)
	return nil
}

// checkMeaning refuses a record that would land in another round, or a score that would be read by other rules.
func (t *transfer) checkMeaning(record *backend.Record, state *backend.Game) error {
	game, round := t.batch.Game, state.Round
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
