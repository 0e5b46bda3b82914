package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
	codes "ladder/backend/recovery"
)

// SaveRecoveryCode is that of recovery.Store.
func (s *Store) SaveRecoveryCode(ctx context.Context, user backend.User, hash []byte, options codes.Options) error {
	var exists, isWorkAccount, isSaved bool
	var batch pgx.Batch
	batch.Queue(`
		WITH holder AS (
			SELECT user_id FROM users WHERE user_id = $1 AND incarnation = $2 FOR KEY SHARE
		), saved AS (
			INSERT INTO recovery_codes AS earlier SELECT user_id, $3, nullif($4, '') FROM holder
			ON CONFLICT (user_id) DO UPDATE SET hash = excluded.hash, request_id = excluded.request_id
			WHERE earlier.hash IS NOT NULL AND (NOT $5 OR earlier.request_id = excluded.request_id)
			RETURNING 1
		)
		SELECT EXISTS (SELECT FROM holder),
			EXISTS (SELECT FROM recovery_codes WHERE user_id = $1 AND hash IS NULL),
			EXISTS (SELECT FROM saved)`,
		user.UserID, user.Incarnation, hash, options.RequestID, options.KeepExisting,
	).QueryRow(into(&exists, &isWorkAccount, &isSaved))
	if err := s.execBatch(ctx, callTimeout, &batch); err != nil {
		return err
	}
	switch {
	case !exists:
		return backend.ErrUnknownUser
	case isWorkAccount:
		return codes.ErrWorkAccount
	case !isSaved:
		return codes.ErrHasCode
	}
	return nil
}

// MarkWorkAccount is that of recovery.Store.
func (s *Store) MarkWorkAccount(ctx context.Context, userID string) error {
	return s.exec(ctx, callTimeout, `
		INSERT INTO recovery_codes AS earlier SELECT user_id FROM users WHERE user_id = $1 FOR KEY SHARE
		ON CONFLICT (user_id) DO UPDATE SET hash = NULL, request_id = NULL WHERE earlier.hash IS NOT NULL`, userID)
}

// HolderOfRecoveryCode is that of recovery.Store.
func (s *Store) HolderOfRecoveryCode(ctx context.Context, hash []byte) (backend.User, bool, error) {
	users, err := s.selectUsers(ctx, callTimeout, "WHERE user_id = (SELECT user_id FROM recovery_codes WHERE hash = $1)", hash)
	for _, user := range users {
		return user, true, err
	}
	return backend.User{}, false, err
}

// RecoveryStatus is for a user's export.
func (s *Store) RecoveryStatus(ctx context.Context, userID string) (codes.Status, error) {
	return selectOne(ctx, s, callTimeout, pgx.RowToStructByPos[codes.Status],
		"SELECT count(hash) > 0, count(*) > count(hash) FROM recovery_codes WHERE user_id = $1", userID)
}
