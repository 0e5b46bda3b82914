package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
	"ladder/backend/social"
)

// friendsLock is an advisory lock that changes of friends share, and that an erasure holds alone.
const friendsLock = claimLock + 100

// Circles implements backend.FriendStore.
func (s *Store) Circles(ctx context.Context, userID string) (friends, followers social.Circle, err error) {
	friends, followers = social.Circle{UserID: userID, Side: social.FriendsOf}, social.Circle{UserID: userID, Side: social.FollowersOf}
	circles, err := selectAll(ctx, s, pgx.RowToStructByPos[social.Circle], "SELECT user_id, side, stamp FROM friend_circles WHERE user_id = $1", userID)
	for _, circle := range circles {
		if circle.Side == social.FriendsOf {
			friends = circle
		} else {
			followers = circle
		}
	}
	return friends, followers, err
}

// Members implements backend.FriendStore.
func (s *Store) Members(ctx context.Context, circle social.Circle) (social.Circle, []string, error) {
	query := "SELECT friend_id FROM friendships WHERE user_id = $1"
	if circle.Side == social.FollowersOf {
		query = "SELECT user_id FROM friendships WHERE friend_id = $1"
	}
	var members []string
	circle.Stamp = ""
	_, err := selectAll(ctx, s, func(row pgx.CollectableRow) (struct{}, error) { return struct{}{}, row.Scan(&circle.Stamp, &members) },
		"SELECT stamp, ARRAY("+query+") FROM friend_circles WHERE user_id = $1 AND side = $2", circle.UserID, circle.Side)
	return circle, members, err
}

// SetFriend implements backend.FriendStore.
func (s *Store) SetFriend(ctx context.Context, userID, friendID string, follows bool) (changes []social.CircleChange, err error) {
	err = s.transact(ctx, callTimeout, func(ctx context.Context, tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "SELECT pg_advisory_xact_lock_shared($1)", friendsLock); err != nil {
			return err
		}
		statement := "DELETE FROM friendships WHERE user_id = $1 AND friend_id = $2"
		if follows {
			statement = "INSERT INTO friendships VALUES ($1, $2) ON CONFLICT DO NOTHING"
		}
		if done, err := tx.Exec(ctx, statement, userID, friendID); err != nil || done.RowsAffected() == 0 {
			return err
		}
		// Always in this order, so that two changes cannot wait for each other.
		changes = []social.CircleChange{
			{Circle: social.Circle{UserID: userID, Side: social.FriendsOf}, Member: friendID, Joins: follows},
			{Circle: social.Circle{UserID: friendID, Side: social.FollowersOf}, Member: userID, Joins: follows},
		}
		for i := range changes {
			if err := restamp(ctx, tx, &changes[i]); err != nil {
				return err
			}
		}
		if follows {
			return checkFriendship(ctx, tx, userID, friendID)
		}
		return nil
	})
	return changes, err
}

// restamp locks a circle, and fills in its old stamp and its new one.
func restamp(ctx context.Context, tx pgx.Tx, change *social.CircleChange) error {
	var batch pgx.Batch
	batch.Queue(`
		INSERT INTO friend_circles AS c VALUES ($1, $2, '')
		ON CONFLICT (user_id, side) DO UPDATE SET stamp = c.stamp RETURNING stamp`, change.UserID, change.Side,
	).QueryRow(func(row pgx.Row) error { return row.Scan(&change.Before) })
	batch.Queue("UPDATE friend_circles SET stamp = DEFAULT WHERE user_id = $1 AND side = $2 RETURNING stamp", change.UserID, change.Side).
		QueryRow(func(row pgx.Row) error { return row.Scan(&change.Stamp) })
	return tx.SendBatch(ctx, &batch).Close()
}

// checkFriendship refuses one that has just been inserted. The count is exact, as the circle is locked.
func checkFriendship(ctx context.Context, tx pgx.Tx, userID, friendID string) error {
	var known bool
	var friends int
	err := tx.QueryRow(ctx, `
		SELECT bool_and(EXISTS (SELECT FROM users WHERE user_id = player) OR EXISTS (SELECT FROM records WHERE user_id = player OFFSET 0)),
			(SELECT count(*) FROM friendships WHERE user_id = $1)
		FROM (VALUES ($1::text), ($2::text)) AS pair (player)`, userID, friendID).Scan(&known, &friends)
	switch {
	case err != nil:
		return err
	case !known:
		return backend.ErrUnknownUser
	case friends > social.MaxFriends:
		return social.ErrTooManyFriends.With(social.MaxFriends)
	}
	return nil
}

// EraseFriends implements backend.FriendStore.
func (s *Store) EraseFriends(ctx context.Context, userID string) (changed []social.Circle, err error) {
	err = s.transact(ctx, longTimeout, func(ctx context.Context, tx pgx.Tx) error {
		changed, err = eraseFriends(ctx, tx, userID)
		return err
	})
	return changed, err
}

func eraseFriends(ctx context.Context, tx pgx.Tx, userID string) ([]social.Circle, error) {
	if _, err := tx.Exec(ctx, "SELECT pg_advisory_xact_lock($1)", friendsLock); err != nil {
		return nil, err
	}
	rows, _ := tx.Query(ctx, `
		WITH followed AS (
			DELETE FROM friendships WHERE user_id = $1 RETURNING friend_id AS user_id, 'followers'::text AS side
		), following AS (
			DELETE FROM friendships WHERE friend_id = $1 RETURNING user_id, 'friends'::text AS side
		), others AS (
			UPDATE friend_circles SET stamp = DEFAULT
			WHERE (user_id, side) IN (TABLE followed UNION ALL TABLE following) RETURNING user_id, side, stamp
		), own AS (
			DELETE FROM friend_circles WHERE user_id = $1 RETURNING user_id, side, stamp
		)
		TABLE others UNION ALL TABLE own`, userID)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[social.Circle])
}
