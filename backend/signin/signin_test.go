package signin_test

import (
	"bytes"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/backend/cli/check"
	"ladder/backend/signin"
	"ladder/configs"
	"ladder/stages/e2e/stagetest"
)

func TestSignInEndsOnThePageThatItBeganOn(t *testing.T) {
	t.Parallel()
	c := start(t, "v2", stagetest.Settings{"auth.oidc.scopes": "profile,work"})
	c.Get("/api/capabilities").Has(`{"company_sign_in": true}`)
	b := c.browser(t)

	begun := b.open("/admin?game=quiz#corrections")
	link, err := url.Parse(begun.location)
	require.NoError(t, err)
	assert.Equal(t, "openid profile work", link.Query().Get("scope"))
	assert.Equal(t, "S256", link.Query().Get("code_challenge_method"))
	assert.False(t, link.Query().Has("prompt"))
	require.Len(t, begun.cookies, 1)
	assert.True(t, begun.cookies[0].HttpOnly)
	c.As(begun.cookies[0].Value).Get("/api/me").Fails(401, "unauthorized")

	path, details := b.get(c.provider.Approve(begun.location, ann()).String()).arrival()
	assert.Equal(t, []string{"/admin?game=quiz", "corrections"}, []string{path, details.Get("hash")})
	staff := c.As(details.Get("staff"))
	staff.Get("/api/me").Has(`{"role": "player", "staff": true, "user_id": "E1", "name": "Ann Lee", "department": "Sales"}`)
	staff.Get(stagetest.QuizAdmin+"/scores").Fails(403, "forbidden")
	c.signIn(person("E2", "Bo", "IT", "staff", adminGroup)).Get(stagetest.QuizAdmin + "/scores").OK()

	c.Clock.Advance(12*time.Hour - time.Second)
	staff.Get("/api/me").OK()
	c.Clock.Advance(time.Second)
	staff.Get("/api/me").Fails(401, "token_expired")
}

func TestSignInRefusesAWrongIDToken(t *testing.T) {
	t.Parallel()
	c := start(t, "v2")
	for name, wrong := range map[string]answer{
		"nonce":            {IDToken: claims{"nonce": "another"}},
		"no nonce":         {IDToken: claims{"nonce": nil}},
		"audience":         {IDToken: claims{"aud": "another"}},
		"authorised party": {IDToken: claims{"aud": []string{backendtest.ClientID, "another"}, "azp": "another"}},
		"issuer":           {IDToken: claims{"iss": c.provider.URL + "/another"}},
		"expiry":           {IDToken: claims{"exp": c.Clock.Now().Add(-time.Second).Unix()}},
		"signature":        {IDToken: claims{}, IsForged: true},
		"userinfo":         {IDToken: claims{}, UserInfo: claims{"sub": "E2", "groups": adminGroup}},
	} {
		t.Run(name, func(t *testing.T) {
			wrong.IDToken["sub"] = "E1"
			b := c.browser(t)
			b.get(b.begin("/", wrong).String()).refuses(403, signin.ErrBadAnswer)
		})
	}
	c.signIn(answer{IDToken: claims{"sub": "E1"}}).Get("/api/me").Has(`{"user_id": "E1"}`)
}

// withParameter returns a link with one parameter changed.
func withParameter(link *url.URL, name, value string) string {
	changed, query := *link, link.Query()
	query.Set(name, value)
	changed.RawQuery = query.Encode()
	return changed.String()
}

func TestSignInRefusesAnAnswerToAnotherAttempt(t *testing.T) {
	t.Parallel()
	c := start(t, "v2")
	for name, try := range map[string]func(b *browser, callback *url.URL, ticket http.Cookie){
		"a wrong state": func(b *browser, callback *url.URL, ticket http.Cookie) {
			b.get(withParameter(callback, "state", "WRONG")).refuses(400, signin.ErrUnknownAttempt)
			ticket.Name = "ladder_sign_in_WRONG"
			b.get(withParameter(callback, "state", "WRONG"), &ticket).refuses(400, signin.ErrUnknownAttempt)
		},
		"another browser": func(b *browser, callback *url.URL, _ http.Cookie) {
			b.browser(b.t).get(callback.String()).refuses(400, signin.ErrUnknownAttempt)
		},
		"a ticket without its signature": func(b *browser, callback *url.URL, ticket http.Cookie) {
			ticket.Value = ticket.Value[:strings.LastIndex(ticket.Value, ".")+1]
			b.browser(b.t).get(callback.String(), &ticket).refuses(400, signin.ErrUnknownAttempt)
		},
		"a reused code": func(b *browser, callback *url.URL, ticket http.Cookie) {
			b.get(callback.String()).token()
			b.get(callback.String()).refuses(400, signin.ErrUnknownAttempt)
			b.get(callback.String(), &ticket).refuses(403, signin.ErrBadAnswer)
		},
		"a colleague's code": func(b *browser, callback *url.URL, _ http.Cookie) {
			code := b.browser(b.t).begin("/", person("E2", "Bo", "IT")).Query().Get("code")
			b.get(withParameter(callback, "code", code)).refuses(403, signin.ErrBadAnswer)
		},
		"a late answer": func(b *browser, callback *url.URL, _ http.Cookie) {
			c.Clock.Advance(signin.AttemptLifetime)
			b.get(callback.String()).refuses(400, signin.ErrUnknownAttempt)
		},
		"the provider's refusal": func(b *browser, callback *url.URL, _ http.Cookie) {
			b.get(withParameter(callback, "error", "access_denied")).refuses(403, signin.ErrDenied)
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := c.browser(t)
			begun := b.open("/")
			try(b, c.provider.Approve(begun.location, ann()), *begun.cookies[0])
		})
	}
}

func TestSignInLeadsToNoOtherSite(t *testing.T) {
	t.Parallel()
	b := start(t, "v2").browser(t)
	for _, returnTo := range []string{
		"//evil.invalid", `/\evil.invalid`, "/\t/evil.invalid", "/.//evil.invalid", "https://evil.invalid/", "evil.invalid",
		"javascript:alert(1)", b.URL() + "/", "/" + strings.Repeat("evil", 200),
	} {
		refused := b.open(returnTo)
		refused.refuses(400, signin.ErrForeignReturn)
		assert.Empty(t, refused.cookies, returnTo)
		assert.NotContains(t, refused.body, "evil", returnTo)
	}
	path, _ := b.get(withParameter(b.begin("/projector", ann()), "return_to", "//evil.invalid")).arrival()
	assert.Equal(t, "/projector", path)
}

func TestTabsSignInAtOnceAndAbandonedAttemptsDoNotPileUp(t *testing.T) {
	t.Parallel()
	b := start(t, "v2").browser(t)
	for range 20 {
		b.open("/")
	}
	first, second := b.begin("/admin", ann()), b.begin("/projector", ann())
	assert.Len(t, b.http.Jar.Cookies(first), 5)
	path, _ := b.get(first.String()).arrival()
	assert.Equal(t, "/admin", path)
	path, _ = b.get(second.String()).arrival()
	assert.Equal(t, "/projector", path)
}

func TestSignInMovesToThePublicURLOnce(t *testing.T) {
	t.Parallel()
	const public = "https://scores.invalid"
	b := start(t, "v2", stagetest.Settings{"public_url": public}).browser(t)
	moved := b.open("/admin")
	path, isPublic := strings.CutPrefix(moved.location, public)
	require.True(t, isPublic, moved.location)
	assert.Empty(t, moved.cookies)

	begun := b.get(b.URL() + path) // as a proxy that rewrites Host would pass it on
	assert.True(t, begun.cookies[0].Secure)
	assert.Contains(t, b.provider.Approve(begun.location, ann()).String(), public+"/auth/callback?")
}

func TestClaimsAreReadAsProvidersGiveThem(t *testing.T) {
	t.Parallel()
	c := start(t, "v2", stagetest.Settings{
		"auth.oidc.claims.id": "number", "auth.oidc.claims.name": "https://corp.invalid/name",
		"auth.oidc.claims.department": "ou", "auth.oidc.claims.groups": "realm_access.roles",
	})
	c.signIn(answer{IDToken: claims{"sub": "x", "ou": []string{"Legal", "Staff"}}, UserInfo: claims{
		"number": 9007199254740993, "https://corp.invalid/name": " Ann\nLee ", "ou": "Sales", "realm_access": claims{"roles": []string{adminGroup}},
	}}).Get("/api/me").Has(`{"user_id": "9007199254740993", "name": "Ann Lee", "department": "Legal", "role": "admin"}`)

	c.signIn(answer{IDToken: claims{"sub": "y", "number": "7", "preferred_username": "bo", "ou": strings.Repeat("部", 70), "groups": adminGroup}}).
		Get("/api/me").Has(`{"name": "bo", "department": %q, "role": "player"}`, strings.Repeat("部", 64))

	b := c.browser(t)
	b.get(b.begin("/", ann()).String()).refuses(403, signin.ErrNoID.With("number"))

	c.Settings["auth.oidc.claims.id"] = "email"
	c.Restart()
	typed := answer{IDToken: claims{"sub": "z", "email": "ann@corp.invalid", "email_verified": false}}
	b.get(b.begin("/", typed).String()).refuses(403, signin.ErrNoID.With("email"))
}

func TestLadderServesWhileTheProviderIsDown(t *testing.T) {
	t.Parallel()
	c := newCompany(t, "v2")
	c.provider.IsDown.Store(true)
	c.Restart()
	c.Play("Mei", 90, 30)
	b := c.browser(t)
	b.open("/").refuses(424, signin.ErrProviderDown)

	c.provider.IsDown.Store(false)
	staff, callback := c.signIn(ann()), b.begin("/", ann())
	c.provider.IsDown.Store(true)
	b.get(callback.String()).refuses(424, signin.ErrProviderDown)
	staff.Post("/api/scores", object{"score": 80, "time_spent": 30}).OK()
}

func TestAFloodOfSignInsIsTurnedAway(t *testing.T) {
	t.Parallel()
	c := start(t, "v2", stagetest.Settings{"limits.people_per_address": "10"})
	staff := c.signIn(ann())
	var refusal *stagetest.Reply
	backendtest.Until(t, "a callback is turned away", func() bool {
		refusal = c.Get("/auth/callback?state=any&code=any")
		return refusal.Status == http.StatusTooManyRequests
	})
	assert.NotEmpty(t, refusal.Header.Get("Retry-After"))
	assert.Contains(t, string(refusal.Body), "Too many requests")
	play(staff, 80).OK()
}

func TestWithoutAProviderThereIsNoSignIn(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	s.Get("/api/capabilities").Has(`{"company_sign_in": false}`)
	assert.Contains(t, string(s.Get("/auth/sign-in").Is(404).Body), signin.ErrOff.Text.English)
}

// This one is not parallel, as it takes over the program's log.
func TestTheLogHasTheCauseOfAFailureAndNoCredential(t *testing.T) {
	var log bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	c := start(t, "v2")
	b := c.browser(t)
	b.get(withParameter(b.begin("/", ann()), "code", "an-unknown-code")).refuses(403, signin.ErrBadAnswer)
	b.get(withParameter(b.begin("/", ann()), "error", "access_denied")).refuses(403, signin.ErrDenied)
	c.Stop()
	assert.Equal(t, 1, strings.Count(log.String(), `msg="refused a credential" reason=invalid method=GET route=/auth/callback`))
	assert.Contains(t, log.String(), "invalid_grant")
	assert.NotContains(t, log.String(), "an-unknown-code")
	assert.NotContains(t, log.String(), backendtest.ClientSecret)
}

func TestCheckNamesABadIssuer(t *testing.T) {
	t.Parallel()
	provider := backendtest.NewProvider(t, time.Now)
	config := configs.Default()
	config.Data, config.PublicURL = t.TempDir(), "https://scores.invalid"
	for issuer, line := range map[string]string{
		provider.URL:            `ok +sign-in .* https://scores.invalid/auth/callback`,
		provider.URL + "/":      `FAIL +sign-in +auth.oidc.issuer .* calls itself "` + provider.URL + `"`,
		provider.URL + "/staff": `FAIL +sign-in +auth.oidc.issuer .* 404`,
	} {
		var out strings.Builder
		config.Auth.OIDC.Issuer = issuer
		err := check.Run(t.Context(), config, &out)
		assert.Regexp(t, line, out.String())
		assert.Equal(t, issuer != provider.URL, err != nil, issuer)
	}
}
