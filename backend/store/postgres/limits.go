package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"ladder/backend/limits"
)

// CountAccounts counts the accounts that were made by signing up.
func (s *Store) CountAccounts(ctx context.Context) (int64, error) {
	return selectOne(ctx, s, longTimeout, pgx.RowTo[int64], "SELECT count(*) FROM users WHERE user_id LIKE $1", limits.SignUpIDsLike)
}

// CountFriendships counts those of the accounts that were made by signing up.
func (s *Store) CountFriendships(ctx context.Context) (int64, error) {
	return selectOne(ctx, s, longTimeout, pgx.RowTo[int64], "SELECT count(*) FROM friendships WHERE user_id LIKE $1", limits.SignUpIDsLike)
}
