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

// scrubLock is held while records are blanked. Two erasures that locked the rows of the same games in different
// orders would deadlock.
const scrubLock = claimLock + 3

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

// Scrub blanks all that some games' logs say of a user, each up to a position. The rows stay, since a log has no
// gaps. Their ids stay too, so that a late retry does not bring the player back.
func (s *Store) Scrub(ctx context.Context, userID string, upTo map[backend.GameKey]int64) error {
	var games, positions []int64
	for game, position := range upTo {
		games = append(games, int64(game))
		positions = append(positions, position)
	}
	if err := s.scrubEvents(ctx, games, userID); err != nil { // first, since the rest marks the erasure as complete
		return err
	}
	var batch pgx.Batch
	batch.Queue(lockAndUseIndexes, int64(scrubLock))
	batch.Queue(`
		UPDATE records
		SET kind = CASE WHEN kind = 'erase' AND seq = scrubbed.up_to THEN kind ELSE 'erased' END,
			class = CASE WHEN kind = 'erase' AND seq = scrubbed.up_to THEN class ELSE 0 END,
			user_id = '', name = '', `+groupColumns(" = ''")+`, search = '', score = 0, time_spent_ms = 0,
			submitted_at = NULL, detail = NULL
		FROM unnest($2::bigint[], $3::bigint[]) AS scrubbed (key, up_to)
		WHERE user_id = $1 AND game * 1 = ANY($2) AND game + 0 = scrubbed.key AND seq + 0 <= scrubbed.up_to`, userID, games, positions)
	batch.Queue(`
		UPDATE records
		SET detail = jsonb_set(detail::jsonb, '{roster}', jsonb_path_query_array(
			detail::jsonb, '$.roster[*] ? (@.user_id != $user)', jsonb_build_object('user', $1::text)))::json
		WHERE game = ANY($2) AND `+onRoster, userID, games)
	queueCheckpointScrub(&batch, userID, games, positions)
	// Waiting for these locks lets a build that had already read the scores finish first.
	batch.Queue("SELECT FROM period_cursors WHERE game = ANY($1) FOR NO KEY UPDATE", games)
	batch.Queue("SELECT FROM periods WHERE game = ANY($1) ORDER BY id + 0 FOR NO KEY UPDATE", games)
	batch.Queue(`
		WITH gone AS (
			DELETE FROM period_standings
			WHERE user_id = $1 AND period_id = ANY(ARRAY(SELECT id FROM periods WHERE game = ANY($2))) RETURNING period_id
		), snapshots AS (
			DELETE FROM leaderboard_snapshots WHERE user_id = $1 AND period_id = ANY(ARRAY(TABLE gone))
		)
		`+markScrubbed+` WHERE id = ANY(ARRAY(TABLE gone))`, userID, games)
	// Their scores may also be in the row of someone whom they were merged into.
	batch.Queue(markScrubbed+`
		WHERE game = ANY(ARRAY(
			SELECT game FROM records WHERE game = ANY($2) AND class = 2 AND kind = 'absorb' AND detail ->> 'other' = $1))`, userID, games)
	batch.Queue(`
		UPDATE records SET detail = (detail::jsonb - 'other')::json
		WHERE game = ANY($2) AND class = 2 AND kind IN ('merge', 'absorb') AND detail ->> 'other' = $1`, userID, games)
	return s.execBatch(ctx, longTimeout, &batch)
}

// scrubEvents takes a user's row out of the events that have one. The other rows keep the ranks that they had.
func (s *Store) scrubEvents(ctx context.Context, games []int64, userID string) error {
	quoted, _ := json.Marshal(userID) // a string always has a JSON form
	return transact(ctx, s.writes, longTimeout, func(ctx context.Context, tx pgx.Tx) error {
		// Listing also updates the events of many games, in an order of its own.
		if _, err := tx.Exec(ctx, lockAndUseIndexes, int64(listingLock)); err != nil {
			return err
		}
		rows, _ := tx.Query(ctx, "SELECT "+recordColumns+` FROM records
			WHERE game = ANY($1) AND class = 4 AND strpos(detail::text, $2) > 0 FOR NO KEY UPDATE`, games, string(quoted))
		records, err := pgx.CollectRows(rows, scanRecord)
		if err != nil {
			return err
		}
		var batch pgx.Batch
		for _, record := range records {
			if err := record.Detail.Event.Forget(userID); err != nil {
				return err
			}
			batch.Queue("UPDATE records SET detail = $3 WHERE game = $1 AND seq = $2", int64(record.Game), record.Seq, record.Detail)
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
func (w *WriteBehind) Scrub(ctx context.Context, userID string, upTo map[backend.GameKey]int64) error {
	if err := w.Flush(ctx); err != nil {
		return err
	}
	return w.store.Scrub(ctx, userID, upTo)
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
