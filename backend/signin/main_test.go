package signin_test

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

func TestMain(m *testing.M) { backendtest.Main(m) }

type (
	answer = backendtest.Answer
	claims = backendtest.Claims
	object = stagetest.Object
)

const adminGroup = "ladder-admins"

func person(id, name, department string, groups ...string) answer {
	return answer{IDToken: claims{"sub": id, "name": name, "department": department, "groups": groups}}
}

func ann() answer { return person("E1", "Ann Lee", "Sales") }

// company is a server with a provider.
type company struct {
	*stagetest.Server
	provider *backendtest.Provider
	t        *testing.T
}

// newCompany returns one whose server has not been started.
func newCompany(t *testing.T, stage string, settings ...stagetest.Settings) *company {
	s := stagetest.NewDeployment(t, stage, settings...).Server()
	provider := backendtest.NewProvider(t, s.Clock.Now)
	s.Settings["auth.oidc.issuer"] = provider.URL
	s.Settings["auth.oidc.client_id"] = backendtest.ClientID
	s.Settings["auth.oidc.client_secret"] = backendtest.ClientSecret
	s.Settings["auth.oidc.admin_group"] = adminGroup
	return &company{Server: s, provider: provider, t: t}
}

func start(t *testing.T, stage string, settings ...stagetest.Settings) *company {
	c := newCompany(t, stage, settings...)
	c.Restart()
	return c
}

// signIn returns a client with a person's token.
func (c *company) signIn(given answer) *stagetest.Client {
	c.t.Helper()
	b := c.browser(c.t)
	return c.As(b.get(b.begin("/", given).String()).token())
}

// browser keeps cookies. It follows no redirect, so it calls only what a test names.
type browser struct {
	*company
	t    *testing.T
	http *http.Client
}

func (c *company) browser(t *testing.T) *browser {
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &browser{company: c, t: t, http: &http.Client{Jar: jar, CheckRedirect: stay, Timeout: backendtest.Patience}}
}

type page struct {
	t        *testing.T
	status   int
	location string
	cookies  []*http.Cookie
	body     string
}

func (b *browser) get(link string, cookies ...*http.Cookie) page {
	b.t.Helper()
	request, err := http.NewRequestWithContext(b.t.Context(), http.MethodGet, link, nil)
	require.NoError(b.t, err)
	for _, cookie := range cookies {
		request.AddCookie(cookie)
	}
	response, err := b.http.Do(request)
	require.NoError(b.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(b.t, err)
	return page{b.t, response.StatusCode, response.Header.Get("Location"), response.Cookies(), string(body)}
}

func (b *browser) open(returnTo string) page {
	b.t.Helper()
	return b.get(b.URL() + "/auth/sign-in?return_to=" + url.QueryEscape(returnTo))
}

// begin goes as far as the provider's answer, and returns the callback that it leads to.
func (b *browser) begin(returnTo string, given answer) *url.URL {
	b.t.Helper()
	return b.provider.Approve(b.open(returnTo).location, given)
}

// arrival returns the page that a sign-in has ended on, and what its fragment says.
func (p page) arrival() (string, url.Values) {
	p.t.Helper()
	require.Equal(p.t, http.StatusSeeOther, p.status, p.body)
	path, fragment, _ := strings.Cut(p.location, "#")
	details, err := url.ParseQuery(fragment)
	require.NoError(p.t, err)
	require.NotEmpty(p.t, details.Get("staff"))
	return path, details
}

func (p page) token() string {
	p.t.Helper()
	_, details := p.arrival()
	return details.Get("staff")
}

// refuses checks that the page gives a reason in both languages and a way to try again, and leads nowhere by itself.
func (p page) refuses(status int, reason *backend.Error) {
	p.t.Helper()
	assert.Equal(p.t, status, p.status)
	assert.Empty(p.t, p.location)
	assert.Contains(p.t, p.body, reason.Text.Chinese)
	assert.Contains(p.t, strings.ReplaceAll(p.body, "&#39;", "'"), reason.Text.English)
	assert.Contains(p.t, p.body, `href="/auth/sign-in?return_to=%2F`)
}
