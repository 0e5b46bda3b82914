package auth

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"ladder/backend"
	"ladder/backend/ranking"
)

const (
	// KeyPrefix starts every named key, so that a page can tell one from a token and a scanner can find one.
	KeyPrefix = "lk_"
	// MaxGames is how many games a key or a token may name.
	MaxGames = 1000
)

var (
	errNoGames = backend.Define(backend.Invalid, "invalid_value",
		"%s must name at least one game; leave it out for every game", "%s至少要有一个游戏；不限游戏时请省略")
	errRoleHasAllGames = backend.Define(backend.Invalid, "invalid_value",
		"%s cannot be given for the role %s, which is about the whole server", "%s不适用于 %s 角色，该角色针对整个服务器")
	errReservedName = backend.Define(backend.Invalid, "invalid_value",
		"%s cannot be %q, which already has a meaning in the audit trail", "%s不能是 %q，它在审计记录中已有其他含义")
	errBadGameID = backend.Define(backend.Invalid, "invalid_value",
		"%s holds %.64q, which cannot be a game's id", "%s中的 %.64q 不是有效的游戏 ID")
)

// Grant says what a named key is for.
type Grant struct {
	Name  string   `json:"name"`
	Role  Role     `json:"role"`
	Games []string `json:"games,omitempty"` // nil for every game
}

// KeyInfo is what the admin is shown of a named key.
type KeyInfo struct {
	ID string `json:"id"`
	Grant
	CreatedAt time.Time `json:"created_at"`
}

// NamedKey is a stored format. Only Revoked ever changes, and only to true.
type NamedKey struct {
	KeyInfo
	Hash    string `json:"hash"`
	Revoked bool   `json:"revoked,omitempty"`
}

// newNamedKey returns a key and its credential, which is stored nowhere.
func newNamedKey(grant Grant, now time.Time) (NamedKey, string, *backend.Error) {
	grant, problem := grant.clean()
	at := backend.MillisOf(now)
	credential := KeyPrefix + rand.Text()
	info := KeyInfo{ID: backend.NewID(at), Grant: grant, CreatedAt: at.Time()}
	return NamedKey{KeyInfo: info, Hash: hashOf(credential)}, credential, problem
}

// hashOf needs no salt and no slowness, since a key has 130 random bits.
func hashOf(credential string) string {
	digest := sha256.Sum256([]byte(credential))
	return hex.EncodeToString(digest[:])
}

func (g Grant) clean() (Grant, *backend.Error) {
	name, problem := ranking.CleanText("name", g.Name, ranking.MaxName)
	switch {
	case problem != nil:
		return g, problem
	case name == "":
		return g, backend.ErrRequired.On("name")
	case strings.EqualFold(name, adminTokenName), strings.EqualFold(name, serverKeyName):
		return g, errReservedName.On("name", name)
	case g.Role == Anonymous:
		return g, backend.ErrRequired.On("role")
	case !slices.Contains(KeyRoles, g.Role):
		return g, backend.ErrNotOneOf.On("role", backend.List(KeyRoles...), g.Role)
	case g.Games != nil && g.Role.Has(Monitor):
		return g, errRoleHasAllGames.On("games", g.Role)
	}
	games, problem := CleanGames(g.Games)
	return Grant{Name: name, Role: g.Role, Games: games}, problem
}

// CleanGames checks the games that a credential is to be limited to, and sorts them. They need not exist yet.
// An empty list is refused, since it could be meant as all games or as none.
func CleanGames(gameIDs []string) ([]string, *backend.Error) {
	switch {
	case gameIDs == nil:
		return nil, nil
	case len(gameIDs) == 0:
		return nil, errNoGames.On("games")
	case len(gameIDs) > MaxGames:
		return nil, backend.ErrTooMany.On("games", MaxGames)
	}
	for _, gameID := range gameIDs {
		if !ranking.IsGameID(gameID) {
			return nil, errBadGameID.On("games", gameID)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(gameIDs))), nil
}
