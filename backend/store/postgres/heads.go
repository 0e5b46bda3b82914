package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
)

// selectEpoch names the running server and the file that holds the games. A failover or a restart changes
// the first, and a dump that is restored into the same server changes the second.
const selectEpoch = `SELECT concat_ws(' ', extract(epoch FROM pg_postmaster_start_time()), pg_relation_filepath('leaderboard_registry'))`

const selectHeads = "SELECT id, revision, head, head_at, scores, volume, (" + selectEpoch + ") FROM leaderboard_registry"

// headRow is a head whose game's state has yet to be looked up.
type headRow struct {
	backend.Head
	key      backend.GameKey
	revision int64
}

func scanHead(row pgx.CollectableRow) (headRow, error) {
	var h headRow
	var at time.Time
	err := row.Scan((*int64)(&h.key), &h.revision, &h.Seq, &at, &h.Scores, &h.Volume, &h.Epoch)
	h.At = backend.MillisOf(at)
	return h, err
}

// errSwapped means that the database was replaced between two statements.
var errSwapped = errors.New("the database has changed under this request")

// complete adds the game's state. It is read only when it may have changed: in another epoch, even the
// same revision can be another state.
func (s *Store) complete(ctx context.Context, row headRow) (backend.Head, error) {
	cached, _ := s.games.Load(row.key)
	if known, ok := cached.(backend.Head); ok && known.Epoch == row.Epoch && known.Game.Revision == row.revision {
		row.Game = known.Game
		return row.Head, nil
	}
	records, err := s.Read(ctx, backend.Selection{Game: row.key, After: row.revision - 1, UpTo: row.revision})
	if err != nil {
		return row.Head, err
	}
	if len(records) == 0 {
		return row.Head, backend.ErrUnknownGame // deleted since the row was read
	}
	row.Game = records[0].Details().State
	if row.Game == nil {
		return row.Head, unavailable(errSwapped)
	}
	s.games.Store(row.key, row.Head)
	return row.Head, nil
}

func (s *Store) one(ctx context.Context, rows []headRow, err error) (backend.Head, error) {
	if err != nil {
		return backend.Head{}, unavailable(err)
	}
	if len(rows) == 0 {
		return backend.Head{}, backend.ErrUnknownGame
	}
	return s.complete(ctx, rows[0])
}

// Head implements backend.Log.
func (s *Store) Head(ctx context.Context, gameID string) (backend.Head, error) {
	rows, err := selectAll(ctx, s, scanHead, selectHeads+" WHERE game_id = $1", gameID)
	return s.one(ctx, rows, err)
}

// Heads implements backend.Log.
func (s *Store) Heads(ctx context.Context) ([]backend.Head, error) {
	rows, err := selectAll(ctx, s, scanHead, selectHeads)
	heads := make([]backend.Head, 0, len(rows))
	for _, row := range rows {
		head, err := s.complete(ctx, row)
		if err == nil {
			heads = append(heads, head)
		} else if !errors.Is(err, backend.ErrUnknownGame) {
			return nil, err
		}
	}
	return heads, err
}

// queueHead adds the statement that moves a game's row to a new head.
func queueHead(batch *pgx.Batch, head backend.Head) {
	game := head.Game
	batch.Queue(`
		UPDATE leaderboard_registry
		SET head = $2, head_at = $3, revision = $4, scores = $5, volume = $6, game_name = $7, description = $8, score_type = $9,
			shards = $10
		WHERE id = $1`,
		int64(game.Key), head.Seq, head.At.Time(), game.Revision, head.Scores, head.Volume,
		game.Name, game.Description, string(game.ScoreType), game.Shards)
}
