package follower

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"

	"ladder/backend"
	"ladder/backend/follower/partition"
	"ladder/backend/ranking"
)

// findCheckpoint returns the checkpoint that ranks can be rebuilt from in order to reach a head, or nil.
func (f *follower) findCheckpoint(ctx context.Context, head backend.Head) (*Checkpoint, error) {
	if !f.options.Checkpoints.mayHelp(head.Seq - head.Game.RoundStart) {
		return nil, nil
	}
	checkpoint, err := f.tracker.service.checkpointOf(ctx, f.options.Log, head.Game)
	if checkpoint == nil {
		return nil, err
	}
	// The answer counts only if it came from this tracker's log.
	latest, err := f.tracker.Refresh(ctx)
	switch {
	case err != nil:
		return nil, err
	case checkpoint.Seq <= lastShown(head):
		return checkpoint, nil
	case checkpoint.Seq <= lastShown(f.own(latest)):
		return nil, backend.ErrCursorMoved // the next try has the later head
	default:
		return nil, nil
	}
}

// isNearEnough reports whether going on from a cursor is quicker than loading the checkpoint. It may not be after
// Redis has been down, or has come back from an old dump.
func (f *follower) isNearEnough(ctx context.Context, cursor backend.Cursor, head backend.Head) (bool, error) {
	if cursor.Checkpoint != "" || !f.options.Checkpoints.mayHelp(head.Seq-cursor.Seq) {
		return true, nil
	}
	checkpoint, err := f.findCheckpoint(ctx, head)
	if errors.Is(err, backend.ErrStorage) {
		return true, nil // a journal may have the records while the database is down
	}
	if checkpoint == nil {
		return true, err
	}
	return checkpoint.Seq-cursor.Seq < f.options.Checkpoints.longTail(checkpoint.Size), nil
}

// begin returns the cursor of empty ranks that are to load the checkpoint. It takes the game's state as it is now.
// If that is newer than the checkpoint, the tail sets it again before the boards can be read.
func (c *Checkpoint) begin(start backend.Cursor, game *backend.Game) backend.Cursor {
	start.Checkpoint = c.ID
	start.Revision, start.RoundStart, start.Edition = min(game.Revision, c.Seq), game.RoundStart, game.Edition
	if game.FrozenAt == c.Seq {
		start.FrozenAt = c.Seq
	}
	return start
}

// end returns the cursor of ranks that have loaded all of the checkpoint.
func (c *Checkpoint) end(cursor backend.Cursor) backend.Cursor {
	cursor.Checkpoint, cursor.Chunks = "", 0
	cursor.Seq, cursor.RecordID, cursor.RecordAt, cursor.Day = c.Seq, c.RecordID, c.RecordAt, c.Day
	return cursor
}

// restoreChunk is a step for ranks that are loading a checkpoint. The cursor keeps the place, so instances share the
// work as they do any other.
func (f *follower) restoreChunk(ctx context.Context, head backend.Head) error {
	store, game := f.options.Checkpoints.Store, head.Game
	checkpoint, err := store.Latest(ctx, game.Key)
	switch {
	case err != nil:
		return fmt.Errorf("look up the checkpoint: %w", err)
	case checkpoint == nil, checkpoint.ID != f.mark.Checkpoint:
		return f.rebuild(ctx, head)
	case f.mark.Chunks == checkpoint.Chunks:
		slog.Info("loaded the checkpoint", "game", game.ID, "at", checkpoint.Seq, "of", head.Seq)
		return f.apply(ctx, game, backend.Update{From: f.mark.Cursor, To: checkpoint.end(f.mark.Cursor)})
	}
	players, err := f.tracker.service.readChunk(ctx, game, checkpoint, f.mark.Chunks)
	if errors.Is(err, ErrCheckpointLost) {
		return f.rebuild(ctx, head)
	} else if err != nil {
		return err
	}
	update := backend.Update{From: f.mark.Cursor, To: f.mark.Cursor}
	update.To.Chunks++
	differ := ranking.NewDiffer(game, f.options.Layout, f.options.Clock(), &update)
	for _, player := range players {
		if partition.Of(player.UserID, f.home.Of) == f.home.Partition {
			differ.Change(nil, player)
		}
	}
	if err := f.updateGroups(ctx, game, differ); err != nil {
		return err
	}
	return f.apply(ctx, game, update)
}

// readChunk drops a checkpoint that is damaged, which would otherwise be tried for ever.
func (s *Service) readChunk(ctx context.Context, game *backend.Game, checkpoint *Checkpoint, number int) ([]*backend.Player, error) {
	store := s.options.Checkpoints.Store
	players, problem := store.Chunk(ctx, checkpoint.ID, number)
	if problem == nil {
		return players, nil
	}
	if errors.Is(problem, ErrCheckpointLost) {
		latest, err := store.Latest(ctx, game.Key)
		if latest != nil && latest.ID == checkpoint.ID {
			slog.Warn("a checkpoint is damaged, and is made again from the log", "game", game.ID, "error", problem)
			err = s.dropCheckpoint(ctx, game)
		}
		problem = cmp.Or(err, problem)
	}
	return nil, fmt.Errorf("read the checkpoint: %w", problem)
}
