package auth

import "context"

// Role is how far a caller is trusted. Each role may do all that the ones before it may.
type Role int

// The roles.
const (
	Anonymous Role = iota
	RolePlayer
	RoleServer
	RoleAdmin
)

// Caller is whoever made a request.
type Caller struct {
	Role        Role
	UserID      string // of a player
	Incarnation string // of that player; see backend.User
	Invitation  string // the token of a personal link, which only its game can check
}

// Authenticator tells who holds a credential.
type Authenticator interface {
	// Identify fails with ErrUnauthorized if the credential is nobody's.
	Identify(ctx context.Context, credential string) (Caller, error)
}
