// Package recovery gives a user a way back into their account: one code, which depends on no token and no key.
package recovery

import (
	"context"
	"fmt"

	"ladder/backend"
	"ladder/backend/ranking"
)

const maxRequestID = 64

var (
	errMalformed = backend.ErrBadValue.On("recovery_code", backend.Text{
		English: "20 letters and digits, in five groups of four",
		Chinese: " 20 个字母和数字，每组四个，共五组",
	})
	// ErrWrongCode is a failed credential.
	ErrWrongCode = backend.Define(backend.Unauthorized, "wrong_recovery_code",
		"that recovery code is nobody's; it is mistyped, or has been replaced, or its user has been erased",
		"该恢复码无效：输入有误、已被更换，或其用户已被删除").
		Plainly("that code or link does not work; check it for a mistake, and use your newest one if you have replaced it",
			"该恢复码或链接无效；请检查是否有误，如已更换请使用最新的")
)

// ErrHasCode refuses to replace a code that the options keep.
var ErrHasCode = backend.Define(backend.Conflict, "has_recovery_code",
	"that user has a recovery code already", "该用户已有恢复码")

// Options say when a new code may take the place of an earlier one.
type Options struct {
	// KeepExisting refuses to replace a code, unless a request with the same RequestID made it.
	KeepExisting bool   `json:"keep_existing"`
	RequestID    string `json:"request_id"`
}

// Status is what a user's export says of their code. It leaves out the hash, which is of no use to them.
type Status struct {
	HasCode       bool `json:"has_code"`
	IsWorkAccount bool `json:"work_account"`
}

// Store keeps the hash of at most one code for each user, and drops it when the user is removed.
type Store interface {
	// SaveRecoveryCode fails with ErrHasCode if the options kept an earlier code, or with ErrUnknownUser if
	// that incarnation of the user is gone.
	SaveRecoveryCode(ctx context.Context, user backend.User, hash []byte, options Options) error
	// HolderOfRecoveryCode returns the code's user, or false if it is nobody's.
	HolderOfRecoveryCode(ctx context.Context, hash []byte) (backend.User, bool, error)
}

// Service makes codes, and tells whose they are.
type Service struct {
	Store Store
}

// Issue makes a user's code. It cannot be read again, and their earlier one stops working.
func (s *Service) Issue(ctx context.Context, user backend.User, options Options) (Code, error) {
	if err := ranking.CheckText("request_id", options.RequestID, maxRequestID); err != nil {
		return "", err
	}
	if user.IsWorkAccount {
		return "", backend.ErrWorkAccount
	}
	code := newCode()
	if err := s.Store.SaveRecoveryCode(ctx, user, code.hash(), options); err != nil {
		return "", fmt.Errorf("save the recovery code: %w", err)
	}
	return code, nil
}

// Holder returns the user whose code this is.
func (s *Service) Holder(ctx context.Context, code Code) (backend.User, error) {
	holder, found, err := s.Store.HolderOfRecoveryCode(ctx, code.hash())
	if err != nil {
		return backend.User{}, fmt.Errorf("look up the recovery code: %w", err)
	}
	if !found {
		return backend.User{}, ErrWrongCode
	}
	if holder.IsWorkAccount { // the code is from before their first sign-in
		return backend.User{}, ErrWrongCode
	}
	return holder, nil
}
