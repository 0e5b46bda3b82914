package signin

import (
	"crypto/hmac"
	"crypto/sha256"
	"net/url"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/oauth2"

	"ladder/backend/auth"
)

// AttemptLifetime is how long a person may take on the provider's pages.
const AttemptLifetime = 15 * time.Minute

// maxReturnTo keeps several tickets within the 8 kB that proxies allow a header.
const maxReturnTo = 512

// Attempt is a sign-in that is under way.
type Attempt struct {
	State    string `json:"state"`
	Nonce    string `json:"nonce"`
	Verifier string `json:"verifier"`
	Callback string `json:"callback"`
	ReturnTo string `json:"return_to"`
}

func (a Attempt) callback() oauth2.AuthCodeOption {
	return oauth2.SetAuthURLParam("redirect_uri", a.Callback)
}

type ticketClaims struct {
	Attempt
	jwt.RegisteredClaims
}

// ticketKey is the same on every instance. It differs from the tokens' key, so that no ticket passes for a token.
func (s *Service) ticketKey() []byte {
	mac := hmac.New(sha256.New, []byte(s.options.Keys.Secrets()[auth.PlayerTokens]))
	mac.Write([]byte("sign-in ticket"))
	return mac.Sum(nil)
}

func (s *Service) seal(attempt Attempt) (string, error) {
	claims := ticketClaims{Attempt: attempt}
	claims.ExpiresAt = jwt.NewNumericDate(s.options.Clock().Add(AttemptLifetime))
	return jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString(s.ticketKey())
}

// Resume returns the attempt that a browser's ticket stands for, if that is the one which the provider has answered.
func (s *Service) Resume(ticket, state string) (Attempt, error) {
	var claims ticketClaims
	_, err := jwt.ParseWithClaims(ticket, &claims, func(*jwt.Token) (any, error) { return s.ticketKey(), nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithExpirationRequired(), jwt.WithTimeFunc(s.options.Clock))
	if err != nil || claims.State != state {
		return Attempt{}, ErrUnknownAttempt
	}
	return claims.Attempt, nil
}

// IsLocalPath reports whether every browser takes a link for a path on this site. Browsers read a backslash as a
// slash, and drop tabs and line breaks, so "/\host" and "/<tab>/host" both lead elsewhere.
func IsLocalPath(link string) bool {
	if len(link) > maxReturnTo || !strings.HasPrefix(link, "/") || strings.HasPrefix(link, "//") {
		return false
	}
	u, err := url.Parse(link) // which refuses control characters
	return err == nil && !strings.Contains(u.Path, `\`) && !strings.Contains(u.Path, "//")
}
