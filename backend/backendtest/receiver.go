package backendtest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/require"
)

// Hang is a Receiver's answer that never comes.
const Hang = 0

// Receiver is a server for webhooks, which keeps what it is sent.
type Receiver struct {
	*httptest.Server

	t        testing.TB
	mu       sync.Mutex
	statuses []int
	posts    []Post
}

// Post is one request to a Receiver, with the status that it got.
type Post struct {
	*http.Request
	ID      string
	Payload []byte
	Status  int
}

// NewReceiver starts a receiver that answers with the statuses in turn, and then keeps to the last.
func NewReceiver(t testing.TB, statuses ...int) *Receiver {
	r := &Receiver{t: t, statuses: statuses}
	r.Server = httptest.NewServer(http.HandlerFunc(r.serve))
	t.Cleanup(r.Close)
	return r
}

// Answer replaces the statuses.
func (r *Receiver) Answer(statuses ...int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.statuses = statuses
}

func (r *Receiver) serve(w http.ResponseWriter, request *http.Request) {
	payload, err := io.ReadAll(request.Body)
	if err != nil {
		return // the sender has left
	}
	r.mu.Lock()
	status := r.statuses[0]
	if len(r.statuses) > 1 {
		r.statuses = r.statuses[1:]
	}
	r.posts = append(r.posts, Post{Request: request, ID: request.Header.Get(standardwebhooks.HeaderWebhookID), Payload: payload, Status: status})
	r.mu.Unlock()

	if status == Hang {
		select {
		case <-request.Context().Done():
		case <-r.t.Context().Done():
		}
		return
	}
	w.Header().Set("Location", "/elsewhere") // for a 3xx
	w.WriteHeader(status)
}

// Posts returns the requests so far.
func (r *Receiver) Posts() []Post {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.posts)
}

// AwaitPosts returns the requests once there are at least that many.
func (r *Receiver) AwaitPosts(count int) []Post {
	r.t.Helper()
	Until(r.t, "the receiver has its requests", func() bool { return len(r.Posts()) >= count })
	return r.Posts()
}

// Taken returns the id of each request that got a 200, repeats included.
func (r *Receiver) Taken() []string {
	var ids []string
	for _, post := range r.Posts() {
		if post.Status == http.StatusOK {
			ids = append(ids, post.ID)
		}
	}
	return ids
}

// Verify fails the test unless the Standard Webhooks library accepts every request as signed with a secret.
func (r *Receiver) Verify(secret string) {
	r.t.Helper()
	verifier, err := standardwebhooks.NewWebhook(secret)
	require.NoError(r.t, err)
	for _, post := range r.Posts() {
		require.NoError(r.t, verifier.Verify(post.Payload, post.Header))
	}
}
