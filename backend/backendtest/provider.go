package backendtest

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"
)

// The one client that a Provider knows.
const (
	ClientID     = "ladder"
	ClientSecret = "the-client-secret"
)

// Claims are what a Provider says of a person.
type Claims = map[string]any

// Answer is what a Provider gives for a code.
type Answer struct {
	// IDToken adds to the claims of a right token, or replaces them.
	IDToken  Claims
	UserInfo Claims
	// IsForged has the token signed with a key that the provider does not publish.
	IsForged bool
}

// Provider stands in for an OpenID provider, so that a test can make it answer wrongly.
type Provider struct {
	*httptest.Server
	IsDown atomic.Bool

	t   testing.TB
	now func() time.Time
	key ed25519.PrivateKey

	mu       sync.Mutex
	grants   map[string]grant  // by code
	userInfo map[string]Claims // by access token
}

type grant struct {
	request url.Values
	answer  Answer
}

// NewProvider runs a provider until the test ends.
func NewProvider(t testing.TB, now func() time.Time) *Provider {
	p := &Provider{t: t, now: now, key: newSigningKey(), grants: map[string]grant{}, userInfo: map[string]Claims{}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /.well-known/openid-configuration", p.serveDiscovery)
	mux.HandleFunc("GET /keys", p.serveKeys)
	mux.HandleFunc("POST /token", p.serveToken)
	mux.HandleFunc("GET /userinfo", p.serveUserInfo)
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if p.IsDown.Load() {
			http.Error(w, "down", http.StatusServiceUnavailable)
			return
		}
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(p.Close)
	return p
}

func newSigningKey() ed25519.PrivateKey {
	_, key, _ := ed25519.GenerateKey(nil) // the system's randomness does not fail
	return key
}

// Approve does what the provider's page at a link would do for a person. It returns where that sends the browser.
func (p *Provider) Approve(link string, answer Answer) *url.URL {
	p.t.Helper()
	query, isOwn := strings.CutPrefix(link, p.URL+"/authorize?")
	require.True(p.t, isOwn, "%s is not the provider's page", link)
	request, err := url.ParseQuery(query)
	require.NoError(p.t, err)
	callback, err := url.Parse(request.Get("redirect_uri"))
	require.NoError(p.t, err)

	code := rand.Text()
	callback.RawQuery = url.Values{"code": {code}, "state": {request.Get("state")}, "session_state": {"any"}}.Encode()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.grants[code] = grant{request, answer}
	return callback
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // the client sees the failure
}

func (p *Provider) serveDiscovery(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, Claims{
		"issuer": p.URL, "authorization_endpoint": p.URL + "/authorize", "token_endpoint": p.URL + "/token",
		"userinfo_endpoint": p.URL + "/userinfo", "jwks_uri": p.URL + "/keys", "id_token_signing_alg_values_supported": []string{"EdDSA"},
	})
}

func (p *Provider) serveKeys(w http.ResponseWriter, _ *http.Request) {
	public := base64.RawURLEncoding.EncodeToString(p.key.Public().(ed25519.PublicKey))
	writeJSON(w, http.StatusOK, Claims{"keys": []Claims{{"kty": "OKP", "crv": "Ed25519", "x": public}}})
}

// serveToken takes a code once, and only with the client's secret and the verifier and callback that it was made for.
func (p *Provider) serveToken(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	code := r.FormValue("code")
	granted, isKnown := p.grants[code]
	delete(p.grants, code)
	id, secret, _ := r.BasicAuth()
	isClient := id == ClientID && secret == ClientSecret
	isVerified := oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) == granted.request.Get("code_challenge")
	if !isKnown || !isClient || !isVerified || r.FormValue("redirect_uri") != granted.request.Get("redirect_uri") {
		// Some providers do repeat the code.
		writeJSON(w, http.StatusBadRequest, Claims{"error": "invalid_grant", "error_description": "bad code " + code})
		return
	}

	claims := jwt.MapClaims{
		"iss": p.URL, "aud": ClientID, "nonce": granted.request.Get("nonce"), "iat": p.now().Unix(), "exp": p.now().Add(time.Minute).Unix(),
	}
	maps.Copy(claims, granted.answer.IDToken)
	key := p.key
	if granted.answer.IsForged {
		key = newSigningKey()
	}
	idToken, _ := jwt.NewWithClaims(jwt.SigningMethodEdDSA, claims).SignedString(key) // the key is of that kind
	accessToken := rand.Text()
	p.userInfo[accessToken] = Claims{"sub": claims["sub"]}
	maps.Copy(p.userInfo[accessToken], granted.answer.UserInfo)
	writeJSON(w, http.StatusOK, Claims{"token_type": "Bearer", "access_token": accessToken, "id_token": idToken})
}

func (p *Provider) serveUserInfo(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	writeJSON(w, http.StatusOK, p.userInfo[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")])
}
