package postgres

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
	"ladder/backend/follower"
)

// Checkpoints is a follower.CheckpointStore. None of its transactions is long, so an erasure never waits for a
// checkpoint to be written. It deletes the draft instead.
type Checkpoints struct{ Store *Store }

// Latest returns a game's checkpoint, or nil if it has none.
func (c Checkpoints) Latest(ctx context.Context, game backend.GameKey) (*follower.Checkpoint, error) {
	found, err := selectAll(ctx, c.Store, callTimeout, pgx.RowTo[*follower.Checkpoint],
		"SELECT summary FROM checkpoints WHERE game = $1 AND seq IS NOT NULL ORDER BY written_at DESC LIMIT 1", int64(game))
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// Chunk returns some of a checkpoint's players.
func (c Checkpoints) Chunk(ctx context.Context, id string, number int) ([]*backend.Player, error) {
	found, err := selectAll(ctx, c.Store, longTimeout, pgx.RowToStructByPos[chunk],
		"SELECT types, array_remove(states, NULL) FROM checkpoint_chunks WHERE checkpoint = $1 AND number = $2", id, number)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, follower.ErrCheckpointLost
	}
	players, err := found[0].decode()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", follower.ErrCheckpointLost, err)
	}
	return players, nil
}

// Save writes a checkpoint as a draft, and then puts it in the place of the game's last one.
func (c Checkpoints) Save(ctx context.Context, game backend.GameKey, id string, write follower.WriteCheckpoint) error {
	// An instance that has died leaves its draft behind.
	err := c.Store.exec(ctx, longTimeout,
		"DELETE FROM checkpoints WHERE game = $1 AND seq IS NULL AND written_at < now() - interval '5 minutes'", int64(game))
	if err != nil {
		return err
	}
	err = c.change(ctx, "INSERT INTO checkpoints (id, game) SELECT $1, id FROM leaderboard_registry WHERE id = $2 ON CONFLICT DO NOTHING", id, int64(game))
	if err != nil {
		return err
	}
	if err := c.fill(ctx, id, write); err != nil {
		return errors.Join(err, c.Store.exec(context.WithoutCancel(ctx), callTimeout, "DELETE FROM checkpoints WHERE id = $1", id))
	}
	return c.Store.exec(ctx, longTimeout, `
		DELETE FROM checkpoints
		WHERE game = $1 AND seq IS NOT NULL AND written_at < (SELECT written_at FROM checkpoints WHERE id = $2)`, int64(game), id)
}

// fill writes a draft's chunks, and then makes it a checkpoint.
func (c Checkpoints) fill(ctx context.Context, id string, write follower.WriteCheckpoint) error {
	// This waits for the erasures that looked for drafts too early to find this one. Their records would still be read.
	if err := c.Store.exec(ctx, callTimeout, "LOCK TABLE checkpoints IN SHARE MODE"); err != nil {
		return err
	}
	checkpoint, err := write(func(number int, players []*backend.Player) error { return c.addChunk(ctx, id, number, players) })
	if err != nil {
		return err
	}
	return c.change(ctx, "UPDATE checkpoints SET seq = $2, summary = $3, written_at = now() WHERE id = $1", id, checkpoint.Seq, checkpoint)
}

func (c Checkpoints) addChunk(ctx context.Context, id string, number int, players []*backend.Player) error {
	encoded, err := encodeChunk(players)
	if err != nil {
		return err
	}
	userIDs := make([]string, len(players))
	for i, player := range players {
		userIDs[i] = player.UserID
	}
	return c.change(ctx, `
		WITH draft AS (UPDATE checkpoints SET written_at = now() WHERE id = $1 RETURNING id)
		INSERT INTO checkpoint_chunks SELECT id, $2, $3, $4, $5 FROM draft`, id, number, encoded.Types, userIDs, encoded.States)
}

// change runs a statement that finds a row to write only if the draft is this caller's.
func (c Checkpoints) change(ctx context.Context, sql string, args ...any) error {
	ctx, cancel := context.WithTimeout(ctx, longTimeout)
	defer cancel()
	changed, err := c.Store.archiving.Exec(ctx, sql, args...)
	if err == nil && changed.RowsAffected() == 0 {
		return follower.ErrNoDraft
	}
	return unavailable(err)
}

// Drop removes a game's checkpoint, and any draft, which may be made from it.
func (c Checkpoints) Drop(ctx context.Context, game backend.GameKey) error {
	return c.Store.exec(ctx, longTimeout, "DELETE FROM checkpoints WHERE game = $1", int64(game))
}

// queueCheckpointScrub takes a user out of some games' checkpoints. It belongs in the transaction that blanks their
// records, in each game up to a position, and comes before the merges lose their id.
func queueCheckpointScrub(batch *pgx.Batch, userID string, games, positions []int64) {
	// A draft may yet get what was read of them, and their scores may be in the entries of a player they were merged into.
	batch.Queue(`
		DELETE FROM checkpoints c WHERE game = ANY($2) AND (seq IS NULL OR (
			SELECT true FROM records WHERE game = c.game AND class = 2 AND kind = 'absorb' AND detail ->> 'other' = $1 LIMIT 1))`,
		userID, games)
	// A later checkpoint has folded the erasure, so all that it has of that id came afterwards.
	batch.Queue(`
		UPDATE checkpoint_chunks
		SET user_ids[array_position(user_ids, $1)] = NULL, states[array_position(user_ids, $1)] = NULL
		WHERE $1 = ANY(user_ids) AND checkpoint = ANY(ARRAY(
			SELECT id FROM checkpoints JOIN unnest($2::bigint[], $3::bigint[]) AS scrubbed (game, up_to) USING (game)
			WHERE seq <= up_to))`, userID, games, positions)
}

// chunk is a gob stream of players, cut after each, so that SQL can take one out. Its first player is an empty one,
// which comes with the types.
type chunk struct {
	Types  []byte
	States [][]byte
}

func encodeChunk(players []*backend.Player) (chunk, error) {
	var stream bytes.Buffer
	encoder := gob.NewEncoder(&stream)
	pieces := make([][]byte, 0, 1+len(players))
	for _, player := range append([]*backend.Player{{}}, players...) {
		if err := encoder.Encode(player); err != nil {
			return chunk{}, fmt.Errorf("encode a player: %w", err)
		}
		pieces = append(pieces, bytes.Clone(stream.Bytes()))
		stream.Reset()
	}
	return chunk{Types: pieces[0], States: pieces[1:]}, nil
}

func (c chunk) decode() ([]*backend.Player, error) {
	decoder := gob.NewDecoder(bytes.NewReader(bytes.Join(append([][]byte{c.Types}, c.States...), nil)))
	players := make([]*backend.Player, 1+len(c.States))
	for i := range players {
		if err := decoder.Decode(&players[i]); err != nil {
			return nil, err
		}
	}
	return players[1:], nil
}
