package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"ladder/backend/limits"
)

// CountSelfMadeAccounts counts the accounts that strangers made by signing up.
func (s *Store) CountSelfMadeAccounts(ctx context.Context) (int64, error) {
	return s.countSelfMade(ctx, "users")
}

// CountSelfMadeFriendships counts the friendships of those accounts.
func (s *Store) CountSelfMadeFriendships(ctx context.Context) (int64, error) {
	return s.countSelfMade(ctx, "friendships")
}

// countSelfMade counts the rows of a table whose user_id passes limits.IsSelfMade.
func (s *Store) countSelfMade(ctx context.Context, table string) (int64, error) {
	query := "SELECT count(*) FROM " + table + " WHERE starts_with(user_id, $1) AND octet_length(user_id) = $2"
	return selectOne(ctx, s, longTimeout, pgx.RowTo[int64], query, limits.SelfMadePrefix, limits.SelfMadeLength)
}
