package auth

import "context"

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
