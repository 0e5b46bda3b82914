package signin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
	"golang.org/x/sync/singleflight"

	"ladder/backend"
)

// httpClient makes every call to the provider. Its limit keeps a person from waiting for one that hangs.
var httpClient = &http.Client{Timeout: 10 * time.Second}

// provider is the company's provider, once its discovery document has been read.
type provider struct {
	endpoints *oidc.Provider
	client    *oauth2.Config
	verifier  *oidc.IDTokenVerifier
}

// discovery remembers a success. After a failure the next sign-in tries again, and those that come together share a try.
type discovery struct {
	found  atomic.Pointer[provider]
	flight singleflight.Group
}

func (s *Service) provider(ctx context.Context) (*provider, error) {
	if found := s.discovery.found.Load(); found != nil {
		return found, nil
	}
	_, err, _ := s.discovery.flight.Do("", func() (any, error) {
		endpoints, err := discover(context.WithoutCancel(ctx), s.options.Issuer) // others may be waiting for it
		if err == nil {
			s.discovery.found.Store(s.newProvider(endpoints))
		}
		return nil, err
	})
	return s.discovery.found.Load(), err
}

func (s *Service) newProvider(endpoints *oidc.Provider) *provider {
	scopes := []string{oidc.ScopeOpenID, "profile"}
	for _, scope := range s.options.Scopes {
		if !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	return &provider{
		endpoints: endpoints,
		client:    &oauth2.Config{ClientID: s.options.ClientID, ClientSecret: s.options.ClientSecret, Endpoint: endpoints.Endpoint(), Scopes: scopes},
		verifier:  endpoints.Verifier(&oidc.Config{ClientID: s.options.ClientID, Now: s.options.Clock}),
	}
}

// Probe fails unless an issuer answers as an OpenID provider of that very name.
func Probe(ctx context.Context, issuer string) error {
	_, err := discover(ctx, issuer)
	return err
}

func discover(ctx context.Context, issuer string) (*oidc.Provider, error) {
	endpoints, err := oidc.NewProvider(oidc.ClientContext(ctx, httpClient), issuer)
	if mismatch, ok := errors.AsType[*oidc.IssuerMismatchError](err); ok {
		return nil, fmt.Errorf("auth.oidc.issuer is %q, but the provider calls itself %q; they must be the same", issuer, mismatch.Discovered)
	}
	if err != nil {
		return nil, fmt.Errorf("auth.oidc.issuer %q does not answer as an OpenID provider: %w", issuer, forLog(err))
	}
	if endpoint := endpoints.Endpoint(); endpoint.AuthURL == "" || endpoint.TokenURL == "" {
		return nil, fmt.Errorf("auth.oidc.issuer %q does not offer the code flow", issuer)
	}
	return endpoints, nil
}

// redeem trades a code for what the provider says of a person. It asks the userinfo endpoint only if the ID token
// lacks one of the wanted claims.
func (p *provider) redeem(ctx context.Context, attempt Attempt, code string, wanted []string) (claims, error) {
	ctx = oidc.ClientContext(ctx, httpClient)
	tokens, err := p.client.Exchange(ctx, code, oauth2.VerifierOption(attempt.Verifier), attempt.callback())
	if err != nil {
		return nil, failureOf(err).Because(fmt.Errorf("redeem the code: %w", forLog(err, code, p.client.ClientSecret)))
	}
	signed, _ := tokens.Extra("id_token").(string)
	found, err := p.verify(ctx, signed, attempt.Nonce)
	if err != nil {
		return nil, ErrBadAnswer.Because(fmt.Errorf("verify the ID token: %w", forLog(err, signed)))
	}
	if found.hasAll(wanted) || p.endpoints.UserInfoEndpoint() == "" {
		return found, nil
	}
	if err := p.addUserInfo(ctx, tokens, found); err != nil {
		return nil, failureOf(err).Because(fmt.Errorf("read the userinfo: %w", forLog(err, tokens.AccessToken)))
	}
	return found, nil
}

// verify leaves the signature, the issuer, the audience and the expiry to the library, which does not check the rest.
func (p *provider) verify(ctx context.Context, signed, nonce string) (claims, error) {
	token, err := p.verifier.Verify(ctx, signed)
	if err != nil {
		return nil, err
	}
	if token.Nonce != nonce {
		return nil, errors.New("its nonce is not that of this sign-in")
	}
	var found claims
	if err := token.Claims(&found); err != nil {
		return nil, err
	}
	if party := found.text("azp"); party != "" && party != p.client.ClientID {
		return nil, fmt.Errorf("it was issued to the client %q", party)
	}
	return found, nil
}

// addUserInfo fills in the claims that the ID token lacks.
func (p *provider) addUserInfo(ctx context.Context, tokens *oauth2.Token, found claims) error {
	info, err := p.endpoints.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil {
		return err
	}
	if info.Subject != found.text("sub") {
		return errors.New("it is about someone other than the ID token is")
	}
	var more claims
	if err := info.Claims(&more); err != nil {
		return err
	}
	for name, value := range more {
		if found[name] == nil {
			found[name] = value
		}
	}
	return nil
}

// failureOf tells a provider that is out of order from one that has said no.
func failureOf(err error) *backend.Error {
	_, isUnreachable := errors.AsType[*url.Error](err)
	refusal, isRefusal := errors.AsType[*oauth2.RetrieveError](err)
	if isUnreachable || isRefusal && refusal.Response.StatusCode >= http.StatusInternalServerError {
		return ErrProviderDown
	}
	return ErrBadAnswer
}

// forLog makes an error one short line without some credentials. The libraries quote the provider's reply, which
// may be a whole page, and may repeat what it was sent.
func forLog(err error, credentials ...string) error {
	text := err.Error()
	for _, credential := range credentials {
		if credential != "" {
			text = strings.ReplaceAll(text, credential, "…")
		}
	}
	return fmt.Errorf("%.300s", strings.Join(strings.Fields(text), " "))
}
