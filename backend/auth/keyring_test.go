package auth

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
)

func openKeys(t testing.TB) *Keys {
	dir := t.TempDir()
	keys, err := Open(Options{
		SecretsPath: filepath.Join(dir, "secrets.json"), KeysPath: filepath.Join(dir, "keys.json"),
		HasUsers: true, TokenLifetime: time.Hour, Clock: time.Now,
	})
	require.NoError(t, err)
	return keys
}

// countingVault stores nothing, and counts the trips to it.
type countingVault struct{ trips int }

func (v *countingVault) NamedKeys(context.Context) ([]NamedKey, error) {
	v.trips++
	return nil, nil
}

func (v *countingVault) NamedKeysVersion(context.Context) (string, error) {
	v.trips++
	return "0", nil
}

func (v *countingVault) SaveNamedKeys(context.Context, []NamedKey) error {
	v.trips++
	return nil
}

func TestAKnownKeyIsCheckedWithoutARoundTrip(t *testing.T) {
	keys, vault := openKeys(t), &countingVault{}
	keys.Named.share(vault)
	info, credential, err := keys.Named.Create(t.Context(), Grant{Name: " Race ", Role: RoleServer, Games: []string{"b", "a", "b"}})
	require.NoError(t, err)

	vault.trips = 0
	caller, err := keys.Identify(t.Context(), credential)
	require.NoError(t, err)
	assert.Equal(t, Caller{Role: RoleServer, Name: "Race", KeyID: info.ID, Games: []string{"a", "b"}}, caller)
	token, err := keys.Mint(backend.User{UserID: "ann"}, caller.Scope())
	require.NoError(t, err)
	_, err = keys.Identify(t.Context(), token.Token)
	require.NoError(t, err)
	assert.Zero(t, vault.trips)

	_, err = keys.Named.Revoke(t.Context(), info.ID)
	require.NoError(t, err)
	vault.trips = 0
	for _, ended := range []string{credential, token.Token} {
		_, err = keys.Identify(t.Context(), ended)
		assert.ErrorIs(t, err, backend.ErrUnauthorized)
	}
	assert.Zero(t, vault.trips)
}

func TestARevocationReachesTheFileOnceItCanBeWritten(t *testing.T) {
	keyring := openKeys(t).Named
	keyring.share(&countingVault{})
	info, _, err := keyring.Create(t.Context(), Grant{Name: "Wall", Role: RoleReader})
	require.NoError(t, err)

	path := keyring.path
	keyring.path = filepath.Join(path, "not a directory")
	_, err = keyring.Revoke(t.Context(), info.ID)
	require.ErrorIs(t, err, backend.ErrStorage)
	keyring.path = path
	require.NoError(t, keyring.refresh(t.Context()))

	reopened, err := openKeyring(path, time.Now, &listeners{})
	require.NoError(t, err)
	assert.True(t, reopened.isRevoked(info.ID))
}

func TestOnlyAKeysHashIsStored(t *testing.T) {
	keys := openKeys(t)
	_, credential, err := keys.Named.Create(t.Context(), Grant{Name: "Lobby", Role: RoleReader})
	require.NoError(t, err)
	stored, err := os.ReadFile(keys.options.KeysPath)
	require.NoError(t, err)
	assert.Contains(t, string(stored), hashOf(credential))
	assert.NotContains(t, string(stored), credential[len(KeyPrefix):])
}

func BenchmarkIdentify(b *testing.B) {
	keys := openKeys(b)
	_, named, err := keys.Named.Create(b.Context(), Grant{Name: "Race", Role: RoleServer, Games: []string{"race"}})
	require.NoError(b, err)
	token, err := keys.Mint(backend.User{UserID: "ann"}, Scope{})
	require.NoError(b, err)
	for name, credential := range map[string]string{"server key": keys.Secrets()[ServerKey], "named key": named, "token": token.Token} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := keys.Identify(b.Context(), credential); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
