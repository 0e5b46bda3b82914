package postgres

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"ladder/backend"
)

// selectEpoch names the running server and the file that holds the games. A failover or a restart changes
// the first, and a dump that is restored into the same server changes the second.
const selectEpoch = `SELECT concat_ws(' ', extract(epoch FROM pg_postmaster_start_time()), pg_relation_filepath('leaderboard_registry'))`

const (
	headColumns = "id, revision, head, head_at, scores, volume, charged_players, charged_bytes, (" + selectEpoch + ")"
	selectHeads = "SELECT " + headColumns + " FROM leaderboard_registry"
)

// headRow is a head whose game's state has yet to be looked up.
type headRow struct {
	backend.Head
	key      backend.GameKey
	revision int64
}

func scanHead(row pgx.CollectableRow) (headRow, error) { return scanHeadBefore(row) }

// scanHeadBefore scans a row that has the headColumns, and then a column for each target.
func scanHeadBefore(row pgx.CollectableRow, targets ...any) (headRow, error) {
	var h headRow
	var at time.Time
	own := []any{(*int64)(&h.key), &h.revision, &h.Seq, &at, &h.Scores, &h.Volume, &h.Charged.Players, &h.Charged.Bytes, &h.Epoch}
	err := row.Scan(append(own, targets...)...)
	h.At = backend.MillisOf(at)
	return h, err
}

// errSwapped means that the database was replaced between two statements.
var errSwapped = errors.New("the database has changed under this request")

// knownState returns a game's state if that cannot have changed since it was read, or else nil. In another
// epoch, even the same revision can be another state.
func (s *Store) knownState(row headRow) *backend.Game {
	cached, _ := s.games.Load(row.key)
	if known, ok := cached.(backend.Head); ok && known.Epoch == row.Epoch && known.Game.Revision == row.revision {
		return known.Game
	}
	return nil
}

// learnStates reads in one query all the states that withState would read one by one, as it must at a start,
// or when another instance has registered many games.
func (s *Store) learnStates(ctx context.Context, rows []headRow) error {
	unknown := map[backend.GameKey]backend.Head{}
	var keys, revisions []int64
	for _, row := range rows {
		if s.knownState(row) == nil {
			unknown[row.key] = row.Head
			keys = append(keys, int64(row.key))
			revisions = append(revisions, row.revision)
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	records, err := selectAll(ctx, s, longTimeout, scanRecord, `
		SELECT found.* FROM unnest($1::bigint[], $2::bigint[]) AS wanted (key, revision),
		LATERAL (SELECT `+recordColumns+` FROM records WHERE game = wanted.key AND seq = wanted.revision LIMIT 1) found`,
		keys, revisions)
	for _, record := range records {
		head := unknown[record.Game]
		head.Game = record.Details().State
		if head.Game != nil {
			s.games.Store(record.Game, head)
		}
	}
	return err
}

// withState adds the game's state, which is read only when it may have changed.
func (s *Store) withState(ctx context.Context, row headRow) (backend.Head, error) {
	row.Game = s.knownState(row)
	if row.Game != nil {
		return row.Head, nil
	}
	record, err := s.recordAt(ctx, row.key, row.revision)
	row.Game = record.Details().State
	switch {
	case err != nil:
		return row.Head, err
	case record.Seq == 0:
		return row.Head, backend.ErrUnknownGame // deleted since the row was read
	case row.Game == nil:
		return row.Head, unavailable(errSwapped)
	}
	s.games.Store(row.key, row.Head)
	return row.Head, nil
}

// Heads returns the head of every game's log.
func (s *Store) Heads(ctx context.Context) ([]backend.Head, error) { return s.headsWhere(ctx, "") }

func (s *Store) headsWhere(ctx context.Context, where string, args ...any) ([]backend.Head, error) {
	rows, err := selectAll(ctx, s, callTimeout, scanHead, selectHeads+where, args...)
	if err != nil {
		return nil, err
	}
	return s.withStates(ctx, rows)
}

// withStates leaves out the games that have been deleted since their rows were read.
func (s *Store) withStates(ctx context.Context, rows []headRow) ([]backend.Head, error) {
	if err := s.learnStates(ctx, rows); err != nil {
		return nil, err
	}
	heads := make([]backend.Head, 0, len(rows))
	for _, row := range rows {
		head, err := s.withState(ctx, row)
		if err == nil {
			heads = append(heads, head)
		} else if !errors.Is(err, backend.ErrUnknownGame) {
			return nil, err
		}
	}
	return heads, nil
}

// advanced returns the head that follows some records.
func advanced(head backend.Head, records []backend.Record) backend.Head {
	for i := range records {
		head.Advance(&records[i])
	}
	return head
}

// queueHead adds the statement that moves a game's row to a new head.
func queueHead(batch *pgx.Batch, head backend.Head) {
	game := head.Game
	batch.Queue(`
		UPDATE leaderboard_registry
		SET head = $2, head_at = $3, revision = $4, scores = $5, volume = $6, game_name = $7, description = $8, score_type = $9,
			shards = $10, charged_players = $11, charged_bytes = $12
		WHERE id = $1`,
		int64(game.Key), head.Seq, head.At.Time(), game.Revision, head.Scores, head.Volume,
		game.Name, game.Description, string(game.ScoreType), game.Shards, head.Charged.Players, head.Charged.Bytes)
}

// Create registers a game with its first record, or fails with ErrGameExists.
func (s *Store) Create(ctx context.Context, first backend.Record) error {
	_, err := s.CreateAll(ctx, []backend.Record{first})
	return err
}

// CreateAll registers a game with each of the records, in one commit, and returns their heads. If any id is in
// use it registers none, and fails with TakenIDs.
func (s *Store) CreateAll(ctx context.Context, firsts []backend.Record) ([]backend.Head, error) {
	// Two callers who took the same ids in different orders would deadlock.
	byID := slices.SortedFunc(slices.Values(firsts), func(a, b backend.Record) int {
		return cmp.Compare(a.Details().State.ID, b.Details().State.ID)
	})
	var inserts pgx.Batch
	var taken backend.TakenIDs
	for _, first := range byID {
		game := first.Details().State
		insert := inserts.Queue("INSERT INTO leaderboard_registry VALUES ($1, $2, $3, $4, $5, $6, 1, $7, 1, 0, 0) ON CONFLICT DO NOTHING",
			int64(game.Key), game.ID, game.Name, game.Description, string(game.ScoreType), game.CreatedAt, first.At.Time())
		insert.Exec(func(inserted pgconn.CommandTag) error {
			if inserted.RowsAffected() == 0 {
				taken = append(taken, game.ID)
			}
			return nil
		})
	}
	var epoch string
	inserts.Queue(selectEpoch).QueryRow(into(&epoch))
	err := transact(ctx, s.writes, timeFor(len(firsts)), func(ctx context.Context, tx pgx.Tx) error {
		if err := tx.SendBatch(ctx, &inserts).Close(); err != nil {
			return err
		}
		if len(taken) > 0 {
			return taken
		}
		return copyRecords(ctx, tx.Conn(), firsts, "")
	})
	if err != nil {
		return nil, err
	}
	heads := make([]backend.Head, len(firsts))
	for i := range firsts {
		heads[i].Advance(&firsts[i])
		heads[i].Epoch = epoch
		s.games.Store(heads[i].Game.Key, heads[i])
	}
	return heads, nil
}

// Delete removes a game with all that is stored of it, and lists it among the DeletedGames.
func (s *Store) Delete(ctx context.Context, game backend.GameKey) error {
	head, err := s.headByKey(ctx, game)
	if err != nil {
		return err
	}
	defer s.games.Delete(game)
	var batch pgx.Batch
	// Locking the periods first lets any build finish, whose rows would otherwise be left behind.
	batch.Queue("SELECT FROM period_cursors WHERE game = $1 FOR UPDATE", int64(game))
	batch.Queue("SELECT FROM periods WHERE game = $1 ORDER BY id FOR UPDATE", int64(game))
	batch.Queue("DELETE FROM period_standings WHERE period_id IN (SELECT id FROM periods WHERE game = $1)", int64(game))
	batch.Queue("DELETE FROM leaderboard_registry WHERE id = $1", int64(game)).Exec(func(deleted pgconn.CommandTag) error {
		if deleted.RowsAffected() == 0 {
			return backend.ErrUnknownGame
		}
		return nil
	})
	batch.Queue("DELETE FROM records WHERE game = $1", int64(game))
	batch.Queue("INSERT INTO deleted_games VALUES ($1, $2, $3, $4)", int64(game), head.Game.ID, head.Game.Partitions, head.Game.Shards)
	return s.execBatch(ctx, 10*longTimeout, &batch)
}

// DeletedGames returns enough of each game that was deleted in the last 30 days to find its ranks.
func (s *Store) DeletedGames(ctx context.Context) ([]*backend.Game, error) {
	return selectAll(ctx, s, callTimeout, func(row pgx.CollectableRow) (*backend.Game, error) {
		var game backend.Game
		err := row.Scan((*int64)(&game.Key), &game.ID, &game.Partitions, &game.Shards)
		return &game, err
	}, `WITH forgotten AS (DELETE FROM deleted_games WHERE deleted_at < now() - interval '30 days')
		SELECT id, game_id, partitions, shards FROM deleted_games`)
}
