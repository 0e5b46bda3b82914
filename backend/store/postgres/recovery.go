package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
	codes "ladder/backend/recovery"
)

// SaveRecoveryCode is that of recovery.Store.
func (s *Store) SaveRecoveryCode(ctx context.Context, user backend.User, hash []byte, options codes.Options) error {
	var exists, isSaved bool
	var batch pgx.Batch
	batch.Queue(`
		WITH holder AS (
			SELECT user_id FROM users WHERE user_id = $1 AND incarnation = $2 FOR KEY SHARE
		), saved AS (
			INSERT INTO recovery_codes AS earlier SELECT user_id, $3, nullif($4, '') FROM holder
			ON CONFLICT (user_id) DO UPDATE SET hash = excluded.hash, request_id = excluded.request_id
			WHERE NOT $5 OR earlier.request_id = excluded.request_id
			RETURNING 1
		)
		SELECT EXISTS (SELECT FROM holder), EXISTS (SELECT FROM saved)`,
		user.UserID, user.Incarnation, hash, options.RequestID, options.KeepExisting,
	).QueryRow(into(&exists, &isSaved))
	if err := s.execBatch(ctx, callTimeout, &batch); err != nil {
		return err
	}
	switch {
	case !exists:
		return backend.ErrUnknownUser
	case !isSaved:
		return codes.ErrHasCode
	}
	return nil
}

// HolderOfRecoveryCode is that of recovery.Store.
func (s *Store) HolderOfRecoveryCode(ctx context.Context, hash []byte) (backend.User, bool, error) {
	const selectHolder = "SELECT " + userColumns + " FROM users WHERE user_id = (SELECT user_id FROM recovery_codes WHERE hash = $1)"
	users, err := s.selectUsers(ctx, callTimeout, selectHolder, hash)
	for _, user := range users {
		return user, true, err
	}
	return backend.User{}, false, err
}

// RecoveryStatus is for a user's export.
func (s *Store) RecoveryStatus(ctx context.Context, userID string) (codes.Status, error) {
	return selectOne(ctx, s, callTimeout, pgx.RowToStructByPos[codes.Status], `
		SELECT count(hash) FILTER (WHERE NOT work_account) > 0, count(*) FILTER (WHERE work_account) > 0
		FROM users LEFT JOIN recovery_codes USING (user_id) WHERE user_id = $1`, userID)
}
