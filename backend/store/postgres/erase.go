package postgres

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
	"ladder/backend/lib/batch"
)

// onRoster matches the roster facts that list the user $1.
const onRoster = `class = 2 AND kind = 'roster'
	AND detail::jsonb -> 'roster' @> jsonb_build_array(jsonb_build_object('user_id', $1::text))`

// markScrubbed keeps periods from being read until they are built again, and has their results checked.
const markScrubbed = "UPDATE periods SET built_seq = 0, changed_seq = changed_seq + 1, in_bulk = false"

// GamesOf lists the games whose logs may mention a user. It first waits for the appends that are under way,
// since they may have read the user's old name.
func (s *Store) GamesOf(ctx context.Context, userID string) ([]string, error) {
	if err := awaitAppends(ctx, s.appendsUnderWay); err != nil {
		return nil, err
	}
	return s.storedGamesOf(ctx, userID)
}

func (s *Store) storedGamesOf(ctx context.Context, userID string) ([]string, error) {
	return selectAll(ctx, s, longTimeout, pgx.RowTo[string], `
		SELECT game_id FROM leaderboard_registry WHERE id IN (
			SELECT game FROM records WHERE user_id = $1
			UNION SELECT game FROM records WHERE `+onRoster+`)`, userID)
}

// Scrub blanks all that a game's log says of a user, up to a position. The rows stay, since a log has no
// gaps. Their ids stay too, so that a late retry does not bring the player back.
func (s *Store) Scrub(ctx context.Context, game backend.GameKey, userID string, upTo int64) error {
	if err := s.scrubEvents(ctx, game, userID); err != nil { // first, since the rest marks the erasure as complete
		return err
	}
	var batch pgx.Batch
	batch.Queue(`
		UPDATE records
		SET kind = CASE WHEN kind = 'erase' AND seq = $3 THEN kind ELSE 'erased' END,
			class = CASE WHEN kind = 'erase' AND seq = $3 THEN class ELSE 0 END,
			user_id = '', name = '', `+groupColumns(" = ''")+`, search = '', score = 0, time_spent_ms = 0,
			submitted_at = NULL, detail = NULL
		WHERE user_id = $1 AND game + 0 = $2 AND seq + 0 <= $3`, userID, int64(game), upTo)
	batch.Queue(`
		UPDATE records
		SET detail = jsonb_set(detail::jsonb, '{roster}', jsonb_path_query_array(
			detail::jsonb, '$.roster[*] ? (@.user_id != $user)', jsonb_build_object('user', $1::text)))::json
		WHERE game = $2 AND `+onRoster, userID, int64(game))
	queueCheckpointScrub(&batch, userID, []int64{int64(game)}, []int64{upTo})
	// Waiting for these locks lets a build that had already read the scores finish first.
	batch.Queue("SELECT FROM period_cursors WHERE game = $1 FOR NO KEY UPDATE", int64(game))
	batch.Queue("SELECT FROM periods WHERE game = $1 ORDER BY id FOR NO KEY UPDATE", int64(game))
	batch.Queue(`
		WITH gone AS (
			DELETE FROM period_standings s USING periods p
			WHERE s.user_id = $1 AND s.period_id = p.id AND p.game = $2 RETURNING p.id
		), snapshots AS (
			DELETE FROM leaderboard_snapshots WHERE user_id = $1 AND period_id IN (SELECT id FROM gone)
		)
		`+markScrubbed+` WHERE id IN (SELECT id FROM gone)`, userID, int64(game))
	// Their scores may also be in the row of someone whom they were merged into.
	batch.Queue(markScrubbed+`
		WHERE game = $2 AND EXISTS (
			SELECT FROM records WHERE game = $2 AND class = 2 AND kind = 'absorb' AND detail ->> 'other' = $1)`, userID, int64(game))
	batch.Queue(`
		UPDATE records SET detail = (detail::jsonb - 'other')::json
		WHERE game = $2 AND class = 2 AND kind IN ('merge', 'absorb') AND detail ->> 'other' = $1`, userID, int64(game))
	return s.execBatch(ctx, longTimeout, &batch)
}

// scrubEvents takes a user's row out of the events that have one. The other rows keep the ranks that they had.
func (s *Store) scrubEvents(ctx context.Context, game backend.GameKey, userID string) error {
	quoted, _ := json.Marshal(userID) // a string always has a JSON form
	return transact(ctx, s.writes, longTimeout, func(ctx context.Context, tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, "SELECT "+recordColumns+` FROM records
			WHERE game = $1 AND class = 4 AND strpos(detail::text, $2) > 0 ORDER BY seq FOR NO KEY UPDATE`, int64(game), string(quoted))
		records, err := pgx.CollectRows(rows, scanRecord)
		if err != nil {
			return err
		}
		var batch pgx.Batch
		for i := range records {
			if err := records[i].Detail.Event.Forget(userID); err != nil {
				return err
			}
			batch.Queue("UPDATE records SET detail = $3 WHERE game = $1 AND seq = $2", int64(game), records[i].Seq, records[i].Detail)
		}
		return tx.SendBatch(ctx, &batch).Close()
	})
}

// GamesOf is Store.GamesOf, including what is still in the journal.
func (w *WriteBehind) GamesOf(ctx context.Context, userID string) ([]string, error) {
	if err := awaitAppends(ctx, w.heads.appendsUnderWay); err != nil {
		return nil, err
	}
	if err := w.Flush(ctx); err != nil {
		return nil, err
	}
	return w.store.storedGamesOf(ctx, userID)
}

// Scrub is Store.Scrub, including what is still in the journal.
func (w *WriteBehind) Scrub(ctx context.Context, game backend.GameKey, userID string, upTo int64) error {
	if err := w.Flush(ctx); err != nil {
		return err
	}
	return w.store.Scrub(ctx, game, userID, upTo)
}

// underWay is an append that holds its game's lock, known by the head that it started from.
type underWay struct {
	Game backend.GameKey
	Head int64
}

// awaitAppends returns once the appends that list finds at first have ended. It polls, as waiting for the
// locks would hold a connection, and could last for ever at a busy game.
func awaitAppends(ctx context.Context, list func(context.Context) ([]underWay, error)) error {
	ctx, cancel := context.WithTimeout(ctx, longTimeout)
	defer cancel()
	var awaited []underWay
	return unavailable(batch.Poll(ctx, 100*time.Millisecond, func() (bool, error) {
		current, err := list(ctx)
		if awaited == nil {
			awaited = current
		}
		return !slices.ContainsFunc(awaited, func(u underWay) bool { return slices.Contains(current, u) }), err
	}))
}

func (s *Store) appendsUnderWay(ctx context.Context) (found []underWay, err error) {
	var batch pgx.Batch
	// Otherwise the free rows would stay locked while this waited for the disk.
	batch.Queue("SELECT set_config('synchronous_commit', 'off', true)")
	batch.Queue(`
		SELECT id, head FROM leaderboard_registry
		WHERE id NOT IN (SELECT id FROM leaderboard_registry FOR SHARE SKIP LOCKED)`,
	).Query(collectInto(&found, pgx.RowToStructByPos[underWay]))
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	err = s.writes.SendBatch(ctx, &batch).Close()
	return found, err
}
