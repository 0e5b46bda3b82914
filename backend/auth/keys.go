// Package auth keeps the credentials and tells who holds them.
package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"fmt"
	"maps"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"ladder/backend"
	"ladder/backend/lib/disk"
)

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
	KeyVault
	// Agree stores those of the proposed secrets that it lacks, and returns what it then holds.
	Agree(ctx context.Context, proposed Secrets) (Secrets, error)
	// Replace changes a secret if it still has the old value, and reports whether it did.
	Replace(ctx context.Context, name, old, value string) (bool, error)
}

// Options say where the credentials are kept, and which of them the stage accepts.
type Options struct {
	SecretsPath, KeysPath string
	// Configured secrets take the place of the generated ones, and are never written down.
	Configured Secrets
	// HasUsers is set at the stages that accept the server key and players' tokens.
	HasUsers      bool
	TokenLifetime time.Duration
	Clock         backend.Clock
}

// Keys holds the secrets and the named keys, and is the Authenticator that checks credentials against them.
type Keys struct {
	Named *Keyring

	options   Options
	listeners listeners
	inForce   atomic.Pointer[Secrets] // the configured ones, and the kept ones for the rest
	versions  atomic.Pointer[backend.Versions]

	mu    sync.Mutex // guards the two below
	kept  Secrets    // what the file holds
	vault Vault
}

// Open reads the credentials that are kept in files, making any secret that is missing.
func Open(options Options) (k *Keys, err error) {
	k = &Keys{options: options}
	if k.Named, err = openKeyring(options.KeysPath, options.Clock, &k.listeners); err != nil {
		return nil, err
	}
	if err := disk.LoadJSON(options.SecretsPath, &k.kept); err != nil {
		return nil, err
	}
	complete := Secrets{}
	for _, name := range SecretNames {
		complete[name] = cmp.Or(k.kept[name], rand.Text())
	}
	return k, k.adopt(complete)
}

// adopt puts secrets in force, and keeps them in the file for the commands and for a return to v2.
func (k *Keys) adopt(secrets Secrets) error {
	kept, inForce := Secrets{}, Secrets{}
	for _, name := range SecretNames {
		kept[name] = secrets[name]
		inForce[name] = cmp.Or(k.options.Configured[name], secrets[name])
	}
	k.inForce.Store(&inForce)
	k.versions.Store(new(versionsOf(kept)))
	if maps.Equal(kept, k.kept) {
		return nil
	}
	k.kept = kept
	k.listeners.changed.tell()
	return disk.SaveJSON(k.options.SecretsPath, kept)
}

// Share takes the credentials from a vault, until Unshare. An empty vault is given this instance's.
func (k *Keys) Share(ctx context.Context, vault Vault) error {
	k.mu.Lock()
	k.vault = vault
	k.mu.Unlock()
	k.Named.share(vault)
	return k.Refresh(ctx)
}

// Unshare leaves the named keys to their file alone, as v2 needs once it has let go of the database.
func (k *Keys) Unshare() error {
	k.Named.share(nil)
	return nil
}

// Refresh picks up what other instances have rotated, made or revoked.
func (k *Keys) Refresh(ctx context.Context) error {
	return cmp.Or(k.Named.refresh(ctx), k.refreshSecrets(ctx))
}

func (k *Keys) refreshSecrets(ctx context.Context) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	agreed, err := k.vault.Agree(ctx, k.kept)
	if err != nil {
		return fmt.Errorf("read the shared secrets: %w", err)
	}
	return k.adopt(agreed)
}

// Secrets returns those that are in force. The caller must not change them.
func (k *Keys) Secrets() Secrets { return *k.inForce.Load() }

// Versions tells each secret from its earlier ones, and gives nothing away. They are made from the kept
// secrets, which are random, since a digest of a configured one might be guessed.
func (k *Keys) Versions() backend.Versions { return *k.versions.Load() }

func versionsOf(secrets Secrets) backend.Versions {
	versions := backend.Versions{}
	for name, secret := range secrets {
		digest := sha256.Sum256([]byte("version " + secret))
		versions[name] = hex.EncodeToString(digest[:backend.VersionLength])
	}
	return versions
}

// Rotate replaces a secret, on every instance, unless it has changed since the caller saw its version.
// The old one stops working.
func (k *Keys) Rotate(ctx context.Context, name string, seen ...backend.Seen) error {
	if k.options.Configured[name] != "" {
		return backend.ErrKeyConfigured.With(name)
	}
	if err := k.replace(ctx, name, seen); err != nil {
		return err
	}
	k.listeners.published.tell()
	return k.Refresh(ctx)
}

// replace looks again whenever another instance has replaced the secret since it was checked.
func (k *Keys) replace(ctx context.Context, name string, seen []backend.Seen) error {
	for {
		if err := k.Refresh(ctx); err != nil {
			return err
		}
		k.mu.Lock()
		old := k.kept[name]
		k.mu.Unlock()
		if err := versionsOf(Secrets{name: old}).Check(seen); err != nil {
			return err
		}
		replaced, err := k.vault.Replace(ctx, name, old, rand.Text())
		if err != nil {
			return fmt.Errorf("replace %s: %w", name, err)
		}
		if replaced {
			return nil
		}
	}
}

// The audit trail names the two secrets by these, so no named key may have them.
const (
	adminTokenName = "admin token"
	serverKeyName  = "server key"
)

// Identify tells who holds a credential. It takes any invitation as it is, since only its game can check that.
func (k *Keys) Identify(ctx context.Context, credential string) (Caller, error) {
	secrets := k.Secrets()
	is := func(name string) bool {
		return subtle.ConstantTimeCompare([]byte(credential), []byte(secrets[name])) == 1
	}
	switch {
	case is(AdminToken):
		return Caller{Role: RoleAdmin, Name: adminTokenName}, nil
	case k.options.HasUsers && is(ServerKey):
		return Caller{Role: RoleServerKey, Name: serverKeyName}, nil
	case strings.HasPrefix(credential, KeyPrefix):
		return k.Named.identify(ctx, credential)
	case strings.HasPrefix(credential, backend.InvitationPrefix):
		return Caller{Invitation: credential}, nil
	default:
		return k.identifyToken(credential)
	}
}
