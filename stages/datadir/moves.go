package datadir

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"ladder/backend"
	"ladder/backend/store/files"
	"ladder/backend/store/journal"
	"ladder/backend/store/postgres"
	"ladder/stages/lifecycle"
)

// The quiz's log moves between the files of v2 and PostgreSQL. The data directory's state says which of
// them has the scores. It changes last, so a move that was interrupted is simply made again.

// moveChunk is how many records go into one transaction.
const moveChunk = 20_000

// moveToDatabase copies the quiz from the files. Of two different quizzes, it keeps the one with scores.
func (d *Dir) moveToDatabase(ctx context.Context, db *postgres.Store) error {
	log, err := InspectFiles(d.config.Data)
	if err != nil {
		return err
	}
	ours, err := log.Head(ctx, backend.QuizID)
	if errors.Is(err, backend.ErrUnknownGame) {
		return d.state.checkUnused(d.config.Data)
	}
	conflict := fmt.Errorf("%s and the database each hold a quiz with scores that the other lacks; to merge them, run "+
		"`ladder export --stage v2 quiz.json`, start on a new --data directory, and `ladder import quiz.json`", d.config.Data)
	theirs, err := db.Head(ctx, backend.QuizID)
	switch {
	case errors.Is(err, backend.ErrUnknownGame): // the database has no quiz
	case err != nil:
		return err
	case theirs.Game.Key == ours.Game.Key: // it has this one, from an earlier move
	case !ours.HasScores() && theirs.Seq > 1:
		return nil
	case theirs.HasScores():
		return conflict
	default:
		if err := db.Delete(ctx, theirs.Game.Key); err != nil {
			return err
		}
	}

	slog.Info("taking the quiz from the files into PostgreSQL", "scores", ours.Scores)
	err = copyLog(ctx, log, db, ours)
	if errors.Is(err, postgres.ErrDiverged) {
		return conflict
	}
	return err
}

// copyLog adds to the database those of a game's records that it lacks.
func copyLog(ctx context.Context, from *files.Log, to *postgres.Store, head backend.Head) error {
	for after := int64(0); after < head.Seq; after += moveChunk {
		records, err := from.Read(ctx, backend.Selection{Game: head.Game.Key, After: after, Limit: moveChunk})
		if err != nil {
			return err
		}
		if after == 0 {
			err := to.Create(ctx, records[0])
			if err != nil && !errors.Is(err, backend.ErrGameExists) {
				return err
			}
		}
		if err := to.Extend(ctx, records); err != nil {
			return err
		}
	}
	return nil
}

// moveToFiles brings the quiz back from PostgreSQL. Other games stay there.
func (d *Dir) moveToFiles(ctx context.Context, life *lifecycle.Group, wal journal.Journal) (err error) {
	move := lifecycle.New(1) // v2 holds the database only for the move
	defer func() { err = errors.Join(err, move.Close()) }()
	db, err := d.claimOwnDatabase(ctx, move)
	if err != nil {
		return fmt.Errorf("going back to v2 needs the quiz from PostgreSQL: %w", err)
	}
	if err := db.shareKeys(ctx, move); err != nil {
		return err
	}
	heads, err := db.Store.Heads(ctx)
	if err != nil {
		return err
	}
	var records []*backend.Record
	otherGames := 0
	for _, head := range heads {
		if head.Game.ID != backend.QuizID {
			otherGames++
			continue
		}
		slog.Info("bringing the quiz back from PostgreSQL", "scores", head.Scores)
		for record, err := range backend.Scan(ctx, db.Store, backend.Selection{Game: head.Game.Key}) {
			if err != nil {
				return err
			}
			records = append(records, record)
		}
	}
	if otherGames > 0 { // which are about to answer 404
		note := fmt.Sprintf("v2 serves only the quiz. Other games (%d) stay in PostgreSQL, and are served again at v4 or later.", otherGames)
		slog.Warn(note)
		life.Note(note)
	}
	if err := files.Replace(d.config.Data, wal, records); err != nil {
		return err
	}
	if err := d.moveTrailToFile(ctx, db.Store); err != nil {
		return err
	}
	if err := d.moveWebhooksToFile(ctx, db.Store); err != nil {
		return err
	}
	return d.update(func(state *State) { state.Database, state.Private, state.Generation = "", false, 0 })
}
