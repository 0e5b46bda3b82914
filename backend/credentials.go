package backend

import (
	"context"
	"time"
)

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
	Incarnation string // and theirs: see User
	Invitation  string // the token of a personal link, which only its game can check
}

// Authenticator tells who holds a credential.
type Authenticator interface {
	// Identify fails with ErrUnauthorized if the credential is nobody's.
	Identify(ctx context.Context, credential string) (Caller, error)
}

// Secrets are a deployment's credentials, by name.
type Secrets = map[string]string

// The names of the secrets.
const (
	AdminToken   = "admin_token"
	ServerKey    = "server_key"
	PlayerTokens = "player_tokens" // the key that signs them
)

// SecretNames lists every secret.
var SecretNames = []string{AdminToken, ServerKey, PlayerTokens}

// Vault is where instances that share a database keep their secrets.
type Vault interface {
	// Agree stores those of the proposed secrets that it lacks, and returns what it then holds.
	Agree(ctx context.Context, proposed Secrets) (Secrets, error)
	Replace(ctx context.Context, name, value string) error
}

// Keyring issues credentials.
type Keyring interface {
	Secrets() Secrets
	// Rotate replaces a secret, on every instance. The old one stops working.
	Rotate(ctx context.Context, name string) error
	Mint(user User) (Token, error)
}

// Token lets its holder act as one player until it expires.
type Token struct {
	UserID    string    `json:"user_id"`
	Token     string    `json:"token"`
	ExpiresAt time.Time `json:"expires_at"`
}

// User is a registered player, the same in every game.
type User struct {
	UserID string `json:"user_id"`
	Name   string `json:"name"`
	Region string `json:"region_id,omitempty"`
	// Incarnation tells the user from an erased one who had the same id, and whose tokens must not work.
	Incarnation string `json:"-"`
}
