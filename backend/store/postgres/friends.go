package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
	"ladder/backend/social"
)

// friendsLock is an advisory lock that changes of friends share, and that an erasure holds alone.
const friendsLock = claimLock + 100

// Circles returns a player's two circles as they stand. One that has never had a member has no stamp.
func (s *Store) Circles(ctx context.Context, userID string) (friends, followers social.Circle, err error) {
	stamps, err := selectOne(ctx, s, callTimeout, pgx.RowTo[map[social.Side]string],
		"SELECT json_object_agg(side, stamp) FROM friend_circles WHERE user_id = $1", userID)
	friends = social.Circle{UserID: userID, Side: social.FriendsOf, Stamp: stamps[social.FriendsOf]}
	followers = social.Circle{UserID: userID, Side: social.FollowersOf, Stamp: stamps[social.FollowersOf]}
	return friends, followers, err
}

// Members returns who is in a circle now, with its stamp of the same moment.
func (s *Store) Members(ctx context.Context, circle social.Circle) (social.Circle, []string, error) {
	members := "SELECT friend_id FROM friendships WHERE user_id = $1"
	if circle.Side == social.FollowersOf {
		members = "SELECT user_id FROM friendships WHERE friend_id = $1"
	}
	type snapshot struct {
		Stamp   string
		Members []string
	}
	found, err := selectOne(ctx, s, callTimeout, pgx.RowToStructByPos[snapshot],
		"SELECT coalesce((SELECT stamp FROM friend_circles WHERE user_id = $1 AND side = $2), ''), ARRAY("+members+")", circle.UserID, circle.Side)
	circle.Stamp = found.Stamp
	return circle, found.Members, err
}

// SetFriend returns no changes if it was so already. It refuses to add a player whom nothing is known of.
func (s *Store) SetFriend(ctx context.Context, userID, friendID string, follows bool) (changes []social.CircleChange, err error) {
	err = transact(ctx, s.writes, callTimeout, func(ctx context.Context, tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "SELECT pg_advisory_xact_lock_shared($1)", friendsLock); err != nil {
			return err
		}
		statement := "DELETE FROM friendships WHERE user_id = $1 AND friend_id = $2"
		if follows {
			statement = "INSERT INTO friendships VALUES ($1, $2) ON CONFLICT DO NOTHING"
		}
		done, err := tx.Exec(ctx, statement, userID, friendID)
		if err != nil || done.RowsAffected() == 0 {
			return err
		}
		// Always in this order, so that two changes cannot wait for each other.
		changes = []social.CircleChange{
			{Circle: social.Circle{UserID: userID, Side: social.FriendsOf}, Member: friendID, Joins: follows},
			{Circle: social.Circle{UserID: friendID, Side: social.FollowersOf}, Member: userID, Joins: follows},
		}
		var batch pgx.Batch
		for i := range changes {
			queueNewStamp(&batch, &changes[i])
		}
		if follows {
			queueFriendshipCheck(&batch, userID, friendID)
		}
		return tx.SendBatch(ctx, &batch).Close()
	})
	return changes, err
}

// queueNewStamp locks a circle, and fills in the change's old stamp and its new one.
func queueNewStamp(batch *pgx.Batch, change *social.CircleChange) {
	batch.Queue(`
		INSERT INTO friend_circles AS c VALUES ($1, $2, '')
		ON CONFLICT (user_id, side) DO UPDATE SET stamp = c.stamp RETURNING stamp`,
		change.UserID, change.Side).QueryRow(into(&change.Before))
	batch.Queue("UPDATE friend_circles SET stamp = DEFAULT WHERE user_id = $1 AND side = $2 RETURNING stamp",
		change.UserID, change.Side).QueryRow(into(&change.Stamp))
}

// queueFriendshipCheck may refuse one that has just been inserted. The count is exact, as the circle is locked.
func queueFriendshipCheck(batch *pgx.Batch, userID, friendID string) {
	batch.Queue(`
		SELECT bool_and(EXISTS (SELECT FROM users WHERE user_id = player) OR EXISTS (SELECT FROM records WHERE user_id = player OFFSET 0)),
			(SELECT count(*) FROM friendships WHERE user_id = $1)
		FROM (VALUES ($1::text), ($2::text)) AS pair (player)`, userID, friendID,
	).QueryRow(func(row pgx.Row) error {
		var known bool
		var friends int
		switch err := row.Scan(&known, &friends); {
		case err != nil:
			return err
		case !known:
			return backend.ErrUnknownUser
		case friends > social.MaxFriends:
			return social.ErrTooManyFriends.With(social.MaxFriends)
		}
		return nil
	})
}

// EraseFriends takes a player out of every circle, and returns those that changed, their own too.
func (s *Store) EraseFriends(ctx context.Context, userID string) (changed []social.Circle, err error) {
	var batch pgx.Batch
	queueEraseFriends(&batch, userID).Query(collectInto(&changed, pgx.RowToStructByPos[social.Circle]))
	err = s.execBatch(ctx, longTimeout, &batch)
	return changed, err
}

// queueEraseFriends returns the query whose rows are the circles that changed.
func queueEraseFriends(batch *pgx.Batch, userID string) *pgx.QueuedQuery {
	batch.Queue("SELECT pg_advisory_xact_lock($1)", friendsLock)
	return batch.Queue(`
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
}
