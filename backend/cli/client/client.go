// Package client calls Ladder's HTTP API, for the commands that work through a running server.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"ladder/backend"
	"ladder/backend/sheets"
)

// maxIdle lets a load keep all of its connections open.
const maxIdle = 4096

var transport = func() *http.Transport {
	t := http.DefaultTransport.(*http.Transport).Clone()
	t.MaxIdleConns, t.MaxIdleConnsPerHost, t.DisableCompression = maxIdle, maxIdle, true
	return t
}()

// Client is a server's URL with a credential for it, which may be empty.
type Client struct {
	URL, Credential string
}

// As returns a client of the same server with another credential.
func (c Client) As(credential string) Client { return Client{c.URL, credential} }

// CloseIdle drops the connections that are kept for the next call, so that a server can stop at once.
func CloseIdle() { transport.CloseIdleConnections() }

// Refusal is an error that the server replied with.
type Refusal struct {
	Code    string    `json:"code"`
	Message string    `json:"message"`
	Field   string    `json:"field"`
	Line    int       `json:"line"`
	Rows    []Refusal `json:"rows"`
	// Reading says how a refused sheet was read.
	Reading *sheets.Reading `json:"reading"`
}

func (r *Refusal) Error() string {
	var message strings.Builder
	message.WriteString(r.Message)
	if r.Code == "unauthorized" {
		message.WriteString("; give the server's admin token in LADDER_AUTH__ADMIN_TOKEN or --config")
	}
	for _, row := range r.Rows {
		fmt.Fprintf(&message, "\n  line %d: %s", row.Line, row.Message)
	}
	return message.String()
}

// Open returns the body of a successful reply, which the caller closes. The request's body is nil,
// bytes to send as they are, or a value to send as JSON.
func (c Client) Open(ctx context.Context, method, path string, body any) (io.ReadCloser, error) {
	content, raw := body.([]byte)
	if !raw && body != nil {
		var err error
		content, err = json.Marshal(body)
		if err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	if c.Credential != "" {
		request.Header.Set("Authorization", "Bearer "+c.Credential)
	}
	response, err := (&http.Client{Transport: transport}).Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response.Body, nil
	}
	defer response.Body.Close()
	var reply struct{ Error *Refusal }
	err = json.NewDecoder(response.Body).Decode(&reply)
	if err != nil || reply.Error == nil {
		return nil, fmt.Errorf("%s answered %s", c.URL, response.Status)
	}
	return nil, reply.Error
}

// Call decodes a successful reply into result, or discards it if that is nil.
func (c Client) Call(ctx context.Context, method, path string, body, result any) error {
	reply, err := c.Open(ctx, method, path, body)
	if err != nil {
		return err
	}
	defer reply.Close()
	if result != nil {
		if err := json.NewDecoder(reply).Decode(result); err != nil {
			return err
		}
	}
	_, err = io.Copy(io.Discard, reply) // or the connection could not be used again
	return err
}

// Object is a JSON object to send.
type Object = map[string]any

// Stage is what a server says of itself.
type Stage struct {
	Name         string               `json:"stage"`
	Capabilities []backend.Capability `json:"capabilities"`
}

// Can reports whether the server has a capability.
func (s Stage) Can(capability backend.Capability) bool {
	return slices.Contains(s.Capabilities, capability)
}

// Stage asks the server what it runs.
func (c Client) Stage(ctx context.Context) (Stage, error) {
	var stage Stage
	err := c.Call(ctx, http.MethodGet, "/api/capabilities", nil, &stage)
	return stage, err
}
