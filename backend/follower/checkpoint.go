package follower

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"ladder/backend"
	"ladder/backend/ranking"
)

// A checkpoint holds a round's players as they were at one position in the log, so that a rebuild need read only
// the tail: the records after that. It is folded from the log and never copied from the ranks, so a wrong value in
// those cannot get into it. It has no boards and holds nothing back, so one serves every partition, edition, set of
// regions and way of scoring groups.

// foldVersion must be raised whenever the same records come to fold into other players, or a field of a player
// is added or renamed. Older checkpoints are then passed over.
const foldVersion = 1

// clockSkew is how far the clocks of two instances may differ.
const clockSkew = time.Minute

var (
	// ErrCheckpointLost means that a checkpoint has been replaced or dropped, or cannot be decoded.
	ErrCheckpointLost = errors.New("the checkpoint is lost")
	// ErrNoDraft means that a checkpoint was not saved, because another instance is writing one, or because a player
	// was erased meanwhile.
	ErrNoDraft = errors.New("the checkpoint cannot be written now")
)

// Checkpoint describes the players that a CheckpointStore holds. Its JSON form is stored.
type Checkpoint struct {
	ID      string `json:"id"`
	Lineage string `json:"lineage"`
	// These are as in a backend.Cursor.
	Seq      int64          `json:"seq"`
	RecordID string         `json:"record"`
	RecordAt backend.Millis `json:"record_at"`
	Day      backend.Day    `json:"day"`

	FoldedAt backend.Millis `json:"folded_at"` // it lacks the periods that had expired by then
	Chunks   int            `json:"chunks"`
	Size     int64          `json:"size"` // its players and their parts
}

// CheckpointStore keeps one checkpoint for each game, and may lose it at any time. When a player's records are
// blanked, it takes them out of the checkpoint in the same atomic step, and fails any Save that is under way.
type CheckpointStore interface {
	// Latest returns a game's checkpoint, or nil if it has none.
	Latest(ctx context.Context, game backend.GameKey) (*Checkpoint, error)
	// Chunk returns some players with their parts, or fails with ErrCheckpointLost. Chunks count from 0.
	Chunk(ctx context.Context, id string, number int) ([]*backend.Player, error)
	// Save replaces a game's checkpoint with the one that write makes, or fails with ErrNoDraft.
	Save(ctx context.Context, game backend.GameKey, id string, write WriteCheckpoint) error
	// Drop removes a game's checkpoint, and fails any Save that is under way.
	Drop(ctx context.Context, game backend.GameKey) error
}

// WriteCheckpoint stores a checkpoint's chunks through add, and then describes it.
type WriteCheckpoint = func(add func(number int, players []*backend.Player) error) (*Checkpoint, error)

// SortedLog is a log that can also be read by player.
type SortedLog interface {
	backend.Log
	// ByPlayer yields the records of a stretch that name a player, ordered by the bytes of the id and then by position.
	ByPlayer(ctx context.Context, game backend.GameKey, after, upTo int64) iter.Seq2[*backend.Record, error]
}

// Checkpoints says where checkpoints are kept, and what they are made from. A zero number takes its default.
type Checkpoints struct {
	Store CheckpointStore
	Log   SortedLog

	MinTail   int64 // no shorter tail is worth a new checkpoint; 10,000
	MaxTail   int64 // how much of the tail one pass folds, unless the game's size calls for more; 500,000
	MaxLag    int64 // by how much a checkpoint may be overdue while scores flood in; 500,000
	ChunkSize int   // in players and parts; StepSize
}

// longTail returns the length of tail that takes about as long to rank as a checkpoint of some size takes to load.
// Waiting for that keeps both the rebuild and the writing of checkpoints in proportion to the players.
func (c Checkpoints) longTail(size int64) int64 { return max(cmp.Or(c.MinTail, 10_000), 2*size) }

// mayHelp reports whether so many records are worth a look at the checkpoint.
func (c Checkpoints) mayHelp(records int64) bool { return c.Store != nil && records >= c.longTail(0) }

// checkpointLineage names all that a round's players depend on, besides its records.
func checkpointLineage(game *backend.Game, layout ranking.Layout) string {
	return fmt.Sprintf("%d/%d/%v", foldVersion, game.RoundStart, layout.Dimensions(game))
}

// lastShown returns how far the log goes before a freeze or a large import may hold something back. A checkpoint
// beyond that has too much. One is left there when the log goes back to before the end of a freeze.
func lastShown(head backend.Head) int64 {
	return min(cmp.Or(head.Game.FrozenAt, head.Seq), cmp.Or(head.Game.ImportAt, head.Seq))
}

// checkpointOf returns a game's checkpoint if it is the fold of a part of this round, or else nil. The answer counts
// only if the log is then found not to have been swapped.
func (s *Service) checkpointOf(ctx context.Context, log backend.Log, game *backend.Game) (*Checkpoint, error) {
	checkpoint, err := s.options.Checkpoints.Store.Latest(ctx, game.Key)
	switch {
	case err != nil:
		return nil, fmt.Errorf("look for a checkpoint: %w", err)
	case checkpoint == nil, checkpoint.Lineage != checkpointLineage(game, s.options.Layout):
		return nil, nil
	case checkpoint.FoldedAt.Time().Sub(s.options.Clock()) > clockSkew:
		return nil, nil // a clock that was ahead has dropped periods that are still current
	}
	records, err := log.Read(ctx, backend.Position(game.Key, checkpoint.Seq))
	if err != nil {
		return nil, fmt.Errorf("look up the checkpoint's record: %w", err)
	}
	if len(records) == 0 || !checkpoint.end(backend.Cursor{}).IsAt(&records[0]) {
		return nil, nil
	}
	return checkpoint, nil
}

func (s *Service) dropCheckpoint(ctx context.Context, game *backend.Game) error {
	store := s.options.Checkpoints.Store
	if store == nil {
		return nil
	}
	if err := store.Drop(ctx, game.Key); err != nil {
		return fmt.Errorf("drop the checkpoint of %s: %w", game.ID, err)
	}
	return nil
}
