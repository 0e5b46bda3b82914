package stagetest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
)

// Object is a JSON object in a request.
type Object = map[string]any

// Client makes requests of one server. It is safe for concurrent use, but only Try and Open may be
// called off the test's goroutine.
type Client struct {
	t      testing.TB
	http   *http.Client
	target *atomic.Pointer[target]
	header http.Header
	admin  bool
}

type target struct{ url, adminToken string }

// ClientOf returns a client of the server at a URL.
func ClientOf(t testing.TB, url, adminToken string) *Client {
	transport := &http.Transport{MaxIdleConnsPerHost: 64}
	t.Cleanup(transport.CloseIdleConnections)
	c := &Client{
		t: t, http: &http.Client{Transport: transport, Timeout: backendtest.Patience},
		target: new(atomic.Pointer[target]), header: http.Header{},
	}
	c.aim(url, adminToken)
	return c
}

func (c *Client) aim(url, adminToken string) { c.target.Store(&target{url, adminToken}) }

// URL returns where the server listens now.
func (c *Client) URL() string { return c.target.Load().url }

// AdminToken returns the token that the server runs with now.
func (c *Client) AdminToken() string { return c.target.Load().adminToken }

// For returns a client whose failures are a subtest's.
func (c *Client) For(t testing.TB) *Client {
	other := *c
	other.t = t
	return &other
}

// With returns a client that also sends a header.
func (c *Client) With(name, value string) *Client {
	other := *c
	other.header = c.header.Clone()
	other.header.Set(name, value)
	return &other
}

// As returns a client that sends a credential.
func (c *Client) As(credential string) *Client {
	other := c.With("Authorization", "Bearer "+credential)
	other.admin = false
	return other
}

// Admin returns a client that sends the admin token.
func (c *Client) Admin() *Client {
	other := *c
	other.admin = true
	return &other
}

// Try makes a request that may get no reply. A body that is a string or bytes goes as it is, nil is
// none, and anything else goes as JSON.
func (c *Client) Try(method, path string, body any) (*Reply, error) {
	response, err := c.Open(method, path, body)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	return &Reply{Status: response.StatusCode, Header: response.Header, Body: content, t: c.t, request: method + " " + path}, err
}

// Status makes a request with no body, and does not wait for the reply's, which may be a stream.
func (c *Client) Status(method, path string) int {
	c.t.Helper()
	response, err := c.Open(method, path, nil)
	require.NoError(c.t, err)
	defer response.Body.Close()
	return response.StatusCode
}

// Open is Try for a caller that reads and closes the body itself.
func (c *Client) Open(method, path string, body any) (*http.Response, error) {
	payload, err := encode(body)
	if err != nil {
		return nil, err
	}
	to := c.target.Load()
	request, err := http.NewRequestWithContext(c.t.Context(), method, to.url+path, bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	request.Header, request.Host = c.header.Clone(), c.header.Get("Host")
	if c.admin {
		request.Header.Set("Authorization", "Bearer "+to.adminToken)
	}
	return c.http.Do(request)
}

func encode(body any) ([]byte, error) {
	switch body := body.(type) {
	case nil:
		return nil, nil
	case string:
		return []byte(body), nil
	case []byte:
		return body, nil
	default:
		return json.Marshal(body)
	}
}

// Do is Try for a request that must get a reply.
func (c *Client) Do(method, path string, body any) *Reply {
	c.t.Helper()
	reply, err := c.Try(method, path, body)
	require.NoError(c.t, err)
	return reply
}

// Get is Do with that method.
func (c *Client) Get(path string) *Reply { return c.Do(http.MethodGet, path, nil) }

// Post is Do with that method.
func (c *Client) Post(path string, body any) *Reply { return c.Do(http.MethodPost, path, body) }

// Put is Do with that method.
func (c *Client) Put(path string, body any) *Reply { return c.Do(http.MethodPut, path, body) }

// Patch is Do with that method.
func (c *Client) Patch(path string, body any) *Reply { return c.Do(http.MethodPatch, path, body) }

// Delete is Do with that method.
func (c *Client) Delete(path string) *Reply { return c.Do(http.MethodDelete, path, nil) }

// AwaitReady returns once the server can serve boards.
func (c *Client) AwaitReady() {
	c.t.Helper()
	backendtest.Until(c.t, "the server is ready", func() bool { return c.Get("/readyz").Status == http.StatusOK })
}
