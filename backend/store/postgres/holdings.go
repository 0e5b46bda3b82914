package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/users"
)

// Dates returns when a user was registered and when they were banned.
func (s *Store) Dates(ctx context.Context, userID string) (users.Dates, error) {
	dates, err := selectOne(ctx, s, callTimeout, pgx.RowToStructByPos[users.Dates],
		"SELECT (SELECT created_at FROM users WHERE user_id = $1), (SELECT banned_at FROM bans WHERE user_id = $1)", userID)
	for _, date := range []*time.Time{dates.RegisteredAt, dates.BannedAt} {
		if date != nil {
			*date = backend.MillisOf(*date).Time()
		}
	}
	return dates, err
}

// RosterRows returns a player's row in each roster that a game has had, the oldest first.
func (s *Store) RosterRows(ctx context.Context, game backend.GameKey, userID string) ([]users.RosterRow, error) {
	return selectAll(ctx, s, longTimeout, pgx.RowToStructByPos[users.RosterRow], `
		SELECT seq, at,
			jsonb_path_query_first(detail::jsonb, '$.roster[*] ? (@.user_id == $user)', jsonb_build_object('user', $1::text)),
			detail -> 'columns'
		FROM records WHERE game = $2 AND `+onRoster+" ORDER BY seq", userID, int64(game))
}

// PlacesOf returns a player's row in the table of each period that has ended, in any round. It first builds those
// that are out of date. The tables lack what a freeze holds back.
func (a *Archive) PlacesOf(ctx context.Context, head backend.Head, userID string) ([]users.Place, error) {
	if err := a.flush(ctx); err != nil {
		return nil, err
	}
	now := a.Clock()
	if err := a.followIfTouched(ctx, head, boards.PeriodSelection{End: head.Game.Calendar.LastBoundary(now)}); err != nil {
		return nil, err
	}
	// A build outlives the request, so that one too long for its reader is not begun again by the next.
	err := a.buildStale(context.WithoutCancel(ctx), " FROM periods WHERE game = $1 AND ends_at <= $2", []any{int64(head.Game.Key), now})
	if err != nil {
		return nil, err
	}
	return selectAll(ctx, a.Store, longTimeout, pgx.RowToStructByPos[users.Place], `
		SELECT round, dimension, period, position, tie_start, score, time_spent_ms
		FROM periods p JOIN period_standings s ON s.period_id = p.id AND s.user_id = $2
		WHERE game = $1 AND round <= $3 ORDER BY round, starts_at, ends_at`, int64(head.Game.Key), userID, head.Game.Round)
}
