package cli

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
)

// Not parallel, as it takes room that the whole process shares.
func TestLargeHeadersShareTheirRoomAndGiveItBack(t *testing.T) {
	const room = 100 << 10
	require.True(t, largeHeaders.TryAcquire(maxLargeHeaders-room))
	defer largeHeaders.Release(maxLargeHeaders - room)
	arrived, proceed := make(chan struct{}), make(chan struct{})
	s := serveImpatiently(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			close(arrived)
			<-proceed
		}
		if _, err := io.Copy(io.Discard, r.Body); err != nil {
			w.WriteHeader(http.StatusBadRequest)
		}
	}))
	status := func(conn net.Conn) int {
		reply, err := http.ReadResponse(bufio.NewReader(conn), nil)
		require.NoError(t, err)
		defer reply.Body.Close()
		return reply.StatusCode
	}
	long := func(path string, bytes int) string { return head("GET "+path+"?"+strings.Repeat("x", bytes), "", 0) }

	slow := s.send(long("/slow", smallHeader+room-1000))
	<-arrived
	require.Equal(t, http.StatusTooManyRequests, status(s.send(long("/", smallHeader+2000))))
	ordinary := s.send(long("/", smallHeader-1000))
	require.Equal(t, http.StatusOK, status(ordinary))
	_, err := io.WriteString(ordinary, head("POST /", "", 2*room)+strings.Repeat("x", 2*room))
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, status(ordinary), "a body is no header")

	close(proceed)
	require.Equal(t, http.StatusOK, status(slow))
	abandoned := s.send("GET /" + strings.Repeat("x", room))
	require.NoError(t, abandoned.Close())
	s.awaitDrop("a client that has left", abandoned)
	backendtest.Until(t, "all the room is back", func() bool { return largeHeaders.TryAcquire(room) })
	largeHeaders.Release(room)
}
