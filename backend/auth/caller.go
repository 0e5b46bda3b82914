package auth

import (
	"context"
	"slices"

	"ladder/backend"
)

// Caller is whoever made a request.
type Caller struct {
	Role Role
	// Name is that of the key, or of the person who is signed in.
	Name string
	// KeyID is that of a named key, or of the one that minted a player's token.
	KeyID string
	// Games limits the caller to some games, unless it is nil.
	Games []string

	UserID      string // of a player, or of someone on the staff
	Incarnation string // of that player; see backend.User
	IsStaff     bool   // they signed in with a work account
	Department  string // from that account
	Invitation  string // the token of a personal link, which only its game can check
}

// May reports whether the caller's role has a permission. It holds only in the games that the caller covers.
func (c Caller) May(permission Permission) bool { return c.Role.Has(permission) }

// Covers reports whether a game is one of the caller's.
func (c Caller) Covers(gameID string) bool { return c.Games == nil || slices.Contains(c.Games, gameID) }

// IsTrusted reports whether the caller may enter a score for anyone.
func (c Caller) IsTrusted() bool { return c.May(Serve) || c.May(Score) }

// Scope returns what a token that the caller mints is limited by, so that it never outdoes the caller.
func (c Caller) Scope() Scope { return Scope{Games: c.Games, KeyID: c.KeyID} }

// IsMemberOf reports whether the caller's credential opens a game that is private.
func (c Caller) IsMemberOf(gameID string) bool { return c.IsStaff || c.hasKeyTo(gameID) }

// OpensEveryGame reports whether no game is private to the caller.
func (c Caller) OpensEveryGame() bool { return c.IsStaff || c.Games == nil && c.May(Read) }

// hasKeyTo counts a player's token only if it names the game, since anyone can make an account.
func (c Caller) hasKeyTo(gameID string) bool {
	if c.Games == nil {
		return c.May(Read)
	}
	return slices.Contains(c.Games, gameID)
}

// MayList reports whether a game belongs in a list that the caller is shown.
func (c Caller) MayList(game *backend.Game) bool {
	switch game.Visibility {
	case backend.Private:
		return c.IsMemberOf(game.ID)
	case backend.Unlisted:
		return c.hasKeyTo(game.ID)
	default:
		return true
	}
}

// Authenticator tells who holds a credential.
type Authenticator interface {
	// Identify fails with ErrUnauthorized if the credential is nobody's.
	Identify(ctx context.Context, credential string) (Caller, error)
}
