package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"ladder/backend/trail"
)

// Trail is the trail.Database of a database.
type Trail struct{ Store *Store }

// trailColumns are in the order of trail.Entry's fields.
const trailColumns = `id, at, actor, role, key_id, actor_id, action, outcome, game_id,
	user_id, user_name, user_erased, merge_into, details`

// putEntry leaves the actor as it is, and a user who has been erased. Otherwise the end of an act would
// bring back someone who was erased during it.
const putEntry = `
	INSERT INTO audit_trail AS t (` + trailColumns + `) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)
	ON CONFLICT (id) DO UPDATE SET
		action = excluded.action, outcome = excluded.outcome, game_id = excluded.game_id,
		user_id = CASE WHEN t.user_erased THEN '' ELSE excluded.user_id END,
		user_name = CASE WHEN t.user_erased THEN '' ELSE excluded.user_name END,
		merge_into = excluded.merge_into, details = excluded.details
	WHERE t.outcome = 'unknown'`

// Put stores entries, all or none.
func (t Trail) Put(ctx context.Context, entries []trail.Entry) error {
	var batch pgx.Batch
	for _, e := range entries {
		if e.Outcome == trail.Refused {
			batch.Queue("DELETE FROM audit_trail WHERE id = $1", e.ID)
			continue
		}
		batch.Queue(putEntry, e.ID, e.At, e.Actor, e.Role, e.KeyID, e.ActorID, e.Action, e.Outcome, e.GameID,
			e.UserID, e.UserName, e.UserErased, e.MergeInto, e.Details)
	}
	return t.Store.execBatch(ctx, timeFor(len(entries)), &batch)
}

// List returns the entries that a filter picks, newest first. Each query is planned for its own values, so
// a condition that is not given costs nothing.
func (t Trail) List(ctx context.Context, f trail.Filter) ([]trail.Entry, error) {
	entries, err := selectAll(ctx, t.Store, callTimeout, pgx.RowToStructByPos[trail.Entry], `
		SELECT `+trailColumns+` FROM audit_trail
		WHERE ($1 = '' OR game_id = $1) AND ($2 = '' OR actor = $2) AND ($3 = '' OR key_id = $3) AND ($4 = '' OR actor_id = $4)
			AND ($5 = '' OR action = $5) AND ($6 = '' OR user_id = $6) AND ($7 = '' OR id < $7)
		ORDER BY id DESC LIMIT $8`, f.GameID, f.Actor, f.KeyID, f.ActorID, f.Action, f.UserID, f.Before, f.Limit)
	for i := range entries {
		entries[i].At = entries[i].At.UTC()
	}
	return entries, err
}

// Forget takes a user's id and name out of a game's entries, or out of all if gameID is empty.
func (t Trail) Forget(ctx context.Context, gameID, userID string) (found bool, err error) {
	note := func(changed pgconn.CommandTag) error {
		found = found || changed.RowsAffected() > 0
		return nil
	}
	const inGame = " AND ($1 = '' OR game_id = $1)"
	var batch pgx.Batch
	batch.Queue("UPDATE audit_trail SET user_id = '', user_name = '', user_erased = true WHERE user_id = $2"+inGame, gameID, userID).Exec(note)
	batch.Queue("UPDATE audit_trail SET merge_into = '' WHERE merge_into = $2"+inGame, gameID, userID).Exec(note)
	batch.Queue("UPDATE audit_trail SET actor_id = '', actor = $3 WHERE actor_id = $2"+inGame, gameID, userID, trail.ErasedActor).Exec(note)
	err = t.Store.execBatch(ctx, longTimeout, &batch)
	return found, err
}
