// Package signin lets a company's staff sign in with their work accounts, by OpenID Connect's code flow with PKCE.
//
// It keeps nothing of a sign-in that is under way. The browser holds that, signed, so any instance can finish it.
package signin

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/users"
)

// Options describe the company's provider, and what a sign-in gives.
type Options struct {
	Issuer       string
	ClientID     string
	ClientSecret string
	Scopes       []string // besides openid and profile
	Claims       ClaimNames
	AdminGroup   string
	Lifetime     time.Duration

	Keys  *auth.Keys
	Clock backend.Clock
	Users *users.Service // nil at a stage without users
}

// Service signs staff in. It first calls the provider when somebody signs in, so Ladder serves while that is down.
type Service struct {
	options   Options
	discovery discovery
}

// New returns the service.
func New(options Options) *Service { return &Service{options: options} }

// Request is a browser's wish to sign in.
type Request struct {
	// Callback is the URL to which the provider sends the browser back.
	Callback string
	// ReturnTo is the page to end on. It must be a path on this site.
	ReturnTo string
	// AskAgain has the provider ask who it is, even if it remembers someone at that browser.
	AskAgain bool
}

// Start is a sign-in that has begun.
type Start struct {
	// URL is the provider's page.
	URL string
	// State comes back in the provider's answer, and tells this sign-in from the browser's others.
	State string
	// Ticket is for the browser to keep, out of the reach of scripts, and to bring back with the answer.
	Ticket string
}

// Begin starts a sign-in.
func (s *Service) Begin(ctx context.Context, request Request) (Start, error) {
	if !IsLocalPath(request.ReturnTo) {
		return Start{}, ErrForeignReturn
	}
	provider, err := s.provider(ctx)
	if err != nil {
		return Start{}, ErrProviderDown.Because(err)
	}
	attempt := Attempt{
		State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier(),
		Callback: request.Callback, ReturnTo: request.ReturnTo,
	}
	parameters := []oauth2.AuthCodeOption{oidc.Nonce(attempt.Nonce), oauth2.S256ChallengeOption(attempt.Verifier), attempt.callback()}
	if request.AskAgain {
		parameters = append(parameters, oauth2.SetAuthURLParam("prompt", "login"))
	}
	ticket, err := s.seal(attempt)
	return Start{URL: provider.client.AuthCodeURL(attempt.State, parameters...), State: attempt.State, Ticket: ticket}, err
}

// SignedIn is a person whom the provider has vouched for.
type SignedIn struct {
	Person auth.Caller
	Token  auth.Token
}

// Finish checks the provider's answer to an attempt, which is the query of the callback, and signs the person in.
func (s *Service) Finish(ctx context.Context, attempt Attempt, answer url.Values) (SignedIn, error) {
	if answer.Has("error") || answer.Get("code") == "" {
		return SignedIn{}, ErrDenied.Because(fmt.Errorf("it answered %.50q: %.300q", answer.Get("error"), answer.Get("error_description")))
	}
	provider, err := s.provider(ctx)
	if err != nil {
		return SignedIn{}, ErrProviderDown.Because(err)
	}
	claims, err := provider.redeem(ctx, attempt, answer.Get("code"), s.wantedClaims())
	if err != nil {
		return SignedIn{}, err
	}
	person, err := s.personOf(claims)
	if err != nil {
		return SignedIn{}, err
	}
	if s.options.Users != nil {
		if person.Incarnation, err = s.enrol(ctx, person); err != nil {
			return SignedIn{}, ErrNotSaved.Because(err)
		}
	}
	token, err := s.options.Keys.MintStaff(person, s.options.Lifetime)
	return SignedIn{Person: person, Token: token}, err
}
