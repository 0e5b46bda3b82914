package auth

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"ladder/backend"
	"ladder/backend/lib/disk"
)

// maxKeys bounds the named keys that are in force.
const maxKeys = 10_000

var (
	errUnknownKey = backend.Define(backend.NotFound, "unknown_key",
		"there is no such key", "没有这个密钥")
	errTooManyKeys = backend.Define(backend.Conflict, "too_many_keys",
		"a server may have at most %d keys; revoke one first", "最多只能有 %d 个密钥，请先撤销一个")
)

// KeyVault is where instances that share a database keep their named keys.
type KeyVault interface {
	// NamedKeys returns them all, revoked or not.
	NamedKeys(ctx context.Context) ([]NamedKey, error)
	// NamedKeysVersion is cheap, and changes whenever they do.
	NamedKeysVersion(ctx context.Context) (string, error)
	// SaveNamedKeys adds those that it lacks, and revokes those that are revoked.
	SaveNamedKeys(ctx context.Context, keys []NamedKey) error
}

// Keyring holds the named keys: in memory, in a file, and from v3 in the database.
//
// A revoked key is kept, and stays revoked. So any two copies can be joined without deciding which is newer,
// and neither a change of stage nor a database that has gone back brings a key back to life.
type Keyring struct {
	path      string
	clock     backend.Clock
	listeners *listeners
	inForce   atomic.Pointer[keySet]

	mu        sync.Mutex // guards the four below, and is held while the keys are changed
	vault     KeyVault   // nil at v2
	version   string     // of the vault when it was last joined, or "" if it lacks a change
	lastRead  time.Time  // when the last refresh began
	isUnsaved bool       // the file lacks a change, which the next refresh writes
}

// keySet is never modified once it is in force.
type keySet struct {
	byID   map[string]NamedKey
	byHash map[string]string // ids
}

// keyFile is a stored format.
type keyFile struct {
	Keys []NamedKey `json:"keys"`
}

func openKeyring(path string, clock backend.Clock, listeners *listeners) (*Keyring, error) {
	var file keyFile
	if err := disk.LoadJSON(path, &file); err != nil {
		return nil, fmt.Errorf("cannot read the named keys; restore their file, or remove it and make them again: %w", err)
	}
	k := &Keyring{path: path, clock: clock, listeners: listeners}
	k.inForce.Store(new(keySet).with(file.Keys))
	return k, nil
}

// with returns a copy that also has some keys.
func (s *keySet) with(keys []NamedKey) *keySet {
	joined := &keySet{byID: map[string]NamedKey{}, byHash: map[string]string{}}
	for _, key := range slices.Concat(s.all(), keys) {
		key.Revoked = key.Revoked || joined.byID[key.ID].Revoked
		joined.byID[key.ID] = key
		joined.byHash[key.Hash] = key.ID
	}
	return joined
}

// all returns the oldest first, since an id starts with its time.
func (s *keySet) all() []NamedKey {
	return slices.SortedFunc(maps.Values(s.byID), func(a, b NamedKey) int { return cmp.Compare(a.ID, b.ID) })
}

// lacking returns those of some keys that the set does not have, or does not know to be revoked.
func (s *keySet) lacking(keys []NamedKey) []NamedKey {
	return slices.DeleteFunc(slices.Clone(keys), func(key NamedKey) bool {
		known, isKnown := s.byID[key.ID]
		return isKnown && (known.Revoked || !key.Revoked)
	})
}

// List returns the keys that are in force, the oldest first.
func (k *Keyring) List(ctx context.Context) []KeyInfo {
	_ = k.refresh(ctx) // during an outage, those that this instance knows are the ones that work here
	return k.list()
}

func (k *Keyring) list() (infos []KeyInfo) {
	for _, key := range k.inForce.Load().all() {
		if !key.Revoked {
			infos = append(infos, key.KeyInfo)
		}
	}
	return infos
}

// Create makes a key, and returns its credential. That cannot be had again.
func (k *Keyring) Create(ctx context.Context, grant Grant) (KeyInfo, string, error) {
	key, credential, problem := newNamedKey(grant, k.clock())
	if problem != nil {
		return KeyInfo{}, "", problem
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.list()) >= maxKeys {
		return KeyInfo{}, "", errTooManyKeys.With(maxKeys)
	}
	if err := k.publish(ctx, key); err != nil {
		return KeyInfo{}, "", err
	}
	return key.KeyInfo, credential, k.adopt(key)
}

// Revoke ends a key on every instance. If the database cannot be told, it fails, but the key has ended here
// and the database is told when it is back. Revoking a key again changes nothing.
func (k *Keyring) Revoke(ctx context.Context, id string) (KeyInfo, error) {
	refreshErr := k.refresh(ctx) // another instance may just have made it
	k.mu.Lock()
	defer k.mu.Unlock()
	key, isKnown := k.inForce.Load().byID[id]
	if !isKnown {
		return KeyInfo{}, cmp.Or[error](refreshErr, errUnknownKey)
	}
	key.Revoked = true
	k.version = ""
	fileErr := k.adopt(key)
	vaultErr := k.publish(ctx, key)
	return key.KeyInfo, cmp.Or(fileErr, vaultErr)
}

// publish tells the other instances of a key. The lock must be held.
func (k *Keyring) publish(ctx context.Context, keys ...NamedKey) error {
	if k.vault == nil || len(keys) == 0 {
		return nil
	}
	if err := k.vault.SaveNamedKeys(ctx, keys); err != nil {
		return fmt.Errorf("store the named keys: %w", err)
	}
	k.listeners.published.tell()
	return nil
}

// adopt puts keys in force, even if the file cannot be written. The lock must be held.
func (k *Keyring) adopt(keys ...NamedKey) error {
	if len(keys) == 0 && !k.isUnsaved {
		return nil
	}
	joined := k.inForce.Load().with(keys)
	k.inForce.Store(joined)
	k.listeners.changed.tell()
	err := disk.SaveJSON(k.path, keyFile{joined.all()})
	k.isUnsaved = err != nil
	if err != nil {
		return backend.ErrStorage.Because(err)
	}
	return nil
}

func (k *Keyring) share(vault KeyVault) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.vault = vault
}

// refresh joins this instance's keys with the vault's. Callers who wait together share one read.
func (k *Keyring) refresh(ctx context.Context) error {
	asked := time.Now()
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.vault == nil || k.lastRead.After(asked) {
		return nil
	}
	k.lastRead = time.Now()
	version, err := k.vault.NamedKeysVersion(ctx)
	if err == nil && version != k.version {
		err = k.join(ctx)
	}
	if err != nil {
		return fmt.Errorf("read the named keys: %w", err)
	}
	k.version = version
	return nil
}

func (k *Keyring) join(ctx context.Context) error {
	shared, err := k.vault.NamedKeys(ctx)
	if err != nil {
		return err
	}
	own := k.inForce.Load()
	fileErr := k.adopt(own.lacking(shared)...)
	vaultErr := k.publish(ctx, new(keySet).with(shared).lacking(own.all())...)
	return cmp.Or(fileErr, vaultErr)
}

// identify asks the database only about a key that it has never seen, which another instance may just have made.
func (k *Keyring) identify(ctx context.Context, credential string) (Caller, error) {
	hash := hashOf(credential)
	if _, isKnown := k.inForce.Load().byHash[hash]; !isKnown {
		_ = k.refresh(context.WithoutCancel(ctx)) // without the database, only the known keys work
	}
	keys := k.inForce.Load()
	key, isKnown := keys.byID[keys.byHash[hash]]
	if !isKnown || key.Revoked {
		return Caller{}, backend.ErrUnauthorized
	}
	return Caller{Role: key.Role, Name: key.Name, KeyID: key.ID, Games: key.Games}, nil
}

func (k *Keyring) isRevoked(id string) bool { return k.inForce.Load().byID[id].Revoked }
