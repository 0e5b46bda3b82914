package auth

import (
	"errors"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"ladder/backend"
)

// PlayerOptions configure player tokens.
type PlayerOptions struct {
	Lifetime time.Duration
	Clock    backend.Clock
}

// Token lets its holder act as one player until it expires.
type Token struct {
	UserID    string    `json:"user_id"`
	Token     string    `json:"token"`
	ExpiresAt time.Time `json:"expires_at"`
}

// Mint signs a token for a user.
func (k *Keys) Mint(user backend.User) (Token, error) {
	expires := k.players.Clock().Add(k.players.Lifetime).UTC().Truncate(time.Second)
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.RegisteredClaims{
		Subject: user.UserID, ID: user.Incarnation, ExpiresAt: jwt.NewNumericDate(expires),
	}).SignedString([]byte(k.Secrets()[PlayerTokens]))
	return Token{UserID: user.UserID, Token: token, ExpiresAt: expires}, err
}

func (k *Keys) identifyPlayer(token, key string) (Caller, error) {
	var claims jwt.RegisteredClaims
	_, err := jwt.ParseWithClaims(token, &claims, func(*jwt.Token) (any, error) { return []byte(key), nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithExpirationRequired(), jwt.WithTimeFunc(k.players.Clock))
	if errors.Is(err, jwt.ErrTokenExpired) {
		return Caller{}, backend.ErrTokenExpired
	}
	if err != nil {
		return Caller{}, backend.ErrUnauthorized
	}
	return Caller{Role: RolePlayer, UserID: claims.Subject, Incarnation: claims.ID}, nil
}
