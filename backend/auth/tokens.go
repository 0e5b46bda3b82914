package auth

import (
	"errors"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"ladder/backend"
)

// Token lets its holder act as one player until it expires.
type Token struct {
	UserID    string    `json:"user_id"`
	Token     string    `json:"token"`
	ExpiresAt time.Time `json:"expires_at"`
}

// Scope limits a player's token. The zero Scope is that of their own account.
type Scope struct {
	Games []string `json:"games,omitempty"`
	// KeyID is the named key that vouches for the player. The token stops working when that is revoked.
	KeyID string `json:"key,omitempty"`
}

// IsLimited reports whether a token stands for less than the whole account.
func (s Scope) IsLimited() bool { return s.Games != nil || s.KeyID != "" }

type claims struct {
	jwt.RegisteredClaims
	Scope
	Staff *staffClaims `json:"staff,omitempty"`
}

// staffClaims are what the company's provider said of someone when they signed in.
type staffClaims struct {
	Name       string `json:"name"`
	Department string `json:"department,omitempty"`
	IsAdmin    bool   `json:"admin,omitempty"`
}

// Mint signs a token for a user.
func (k *Keys) Mint(user backend.User, scope Scope) (Token, error) {
	return k.sign(user.UserID, user.Incarnation, claims{Scope: scope}, k.options.TokenLifetime)
}

// MintStaff signs a token for someone who has signed in with a work account.
func (k *Keys) MintStaff(person Caller, lifetime time.Duration) (Token, error) {
	staff := &staffClaims{Name: person.Name, Department: person.Department, IsAdmin: person.Role == RoleAdmin}
	return k.sign(person.UserID, person.Incarnation, claims{Staff: staff}, lifetime)
}

func (k *Keys) sign(userID, incarnation string, content claims, lifetime time.Duration) (Token, error) {
	expires := k.options.Clock().Add(lifetime).UTC().Truncate(time.Second)
	content.RegisteredClaims = jwt.RegisteredClaims{Subject: userID, ID: incarnation, ExpiresAt: jwt.NewNumericDate(expires)}
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, content).SignedString([]byte(k.Secrets()[PlayerTokens]))
	return Token{UserID: userID, Token: token, ExpiresAt: expires}, err
}

func (k *Keys) identifyToken(token string) (Caller, error) {
	var content claims
	signingKey := func(*jwt.Token) (any, error) { return []byte(k.Secrets()[PlayerTokens]), nil }
	_, err := jwt.ParseWithClaims(token, &content, signingKey,
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithExpirationRequired(), jwt.WithTimeFunc(k.options.Clock))
	if errors.Is(err, jwt.ErrTokenExpired) {
		return Caller{}, backend.ErrTokenExpired
	}
	if err != nil || k.Named.isRevoked(content.KeyID) {
		return Caller{}, backend.ErrUnauthorized
	}
	caller := Caller{Role: RolePlayer, UserID: content.Subject, Incarnation: content.ID, Games: content.Games, KeyID: content.KeyID}
	staff := content.Staff
	if staff == nil && !k.options.HasUsers {
		return Caller{}, backend.ErrUnauthorized
	}
	if staff != nil {
		caller.IsStaff, caller.Name, caller.Department = true, staff.Name, staff.Department
		if staff.IsAdmin {
			caller.Role = RoleAdmin
		}
	}
	return caller, nil
}
