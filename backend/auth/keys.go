// Package auth keeps the credentials and tells who holds them.
package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"strings"

	"ladder/backend"
	"ladder/backend/disk"
)

// Keys implements backend.Authenticator.
type Keys struct {
	secrets backend.Secrets
}

// Open reads the secrets that are kept in a file, making any that it lacks. Those that the operator
// configured take their place, and are never written down.
func Open(path string, configured backend.Secrets) (*Keys, error) {
	var kept backend.Secrets
	if err := disk.LoadJSON(path, &kept); err != nil {
		return nil, err
	}
	if kept.AdminToken == "" {
		kept.AdminToken = rand.Text()
		if err := disk.SaveJSON(path, kept); err != nil {
			return nil, err
		}
	}
	return &Keys{backend.Secrets{AdminToken: cmp.Or(configured.AdminToken, kept.AdminToken)}}, nil
}

// Secrets returns the credentials in force.
func (k *Keys) Secrets() backend.Secrets { return k.secrets }

// Identify implements backend.Authenticator.
func (k *Keys) Identify(_ context.Context, credential string) (backend.Caller, error) {
	switch {
	case subtle.ConstantTimeCompare([]byte(credential), []byte(k.secrets.AdminToken)) == 1:
		return backend.Caller{Role: backend.RoleAdmin}, nil
	case strings.HasPrefix(credential, backend.InvitationPrefix):
		return backend.Caller{Invitation: credential}, nil
	default:
		return backend.Caller{}, backend.ErrUnauthorized
	}
}
