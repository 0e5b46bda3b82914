package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

// impatient serves a handler as the program does, but waits only a second on a client.
type impatient struct {
	t       *testing.T
	address string
	closed  sync.Map // the addresses of the clients whose connections the server has closed
}

func serveImpatiently(t *testing.T, handler http.Handler) *impatient {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	s := &impatient{t: t, address: listener.Addr().String()}
	server := newHTTPServer(handler, time.Second, func(conn net.Conn, state http.ConnState) {
		if state == http.StateClosed {
			s.closed.Store(conn.RemoteAddr().String(), true)
		}
	})
	go func() { _ = server.Serve(joiningListener{listener, time.Second}) }() // it ends with the test
	t.Cleanup(func() { server.Close() })
	return s
}

// send opens a connection, writes to it, and leaves it open.
func (s *impatient) send(text string) net.Conn {
	conn, err := new(net.Dialer).DialContext(s.t.Context(), "tcp", s.address)
	require.NoError(s.t, err)
	s.t.Cleanup(func() { conn.Close() })
	require.NoError(s.t, conn.SetDeadline(time.Now().Add(backendtest.Patience)))
	_, err = io.WriteString(conn, text)
	require.NoError(s.t, err)
	return conn
}

func (s *impatient) awaitDrop(who string, conn net.Conn) {
	backendtest.Until(s.t, "the server drops "+who, func() bool {
		_, closed := s.closed.Load(conn.LocalAddr().String())
		return closed
	})
}

// outwait returns once the server's patience with any earlier connection has run out.
func (s *impatient) outwait() { s.awaitDrop("a silent client", s.send("")) }

func head(request, token string, length int) string {
	if token != "" {
		token = "Authorization: Bearer " + token + "\r\n"
	}
	return fmt.Sprintf("%s HTTP/1.1\r\nHost: ladder\r\n%sContent-Length: %d\r\n\r\n", request, token, length)
}

func statusOf(t *testing.T, conn net.Conn) int {
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func TestOnlyTheAdminsUploadsAndStreamsOutlastTheServersPatience(t *testing.T) {
	t.Parallel()
	stage := stagetest.Start(t, "v5")
	s := serveImpatiently(t, stage.App.Handler)
	const importing, roster = "POST " + stagetest.QuizAdmin + "/import", "PUT " + stagetest.QuizAdmin + "/roster"
	const start, rest = "name,score\n", "Mei,90\n"

	uploads := []net.Conn{
		s.send(head(importing, stagetest.AdminToken, len(start+rest)) + start),
		s.send(head(roster, stagetest.AdminToken, len(start+rest)) + start),
	}
	events := s.send(head("GET /api/leaderboard/live", "", 0))
	ctx, cancel := context.WithTimeout(t.Context(), backendtest.Patience)
	defer cancel()
	socket, _, err := websocket.Dial(ctx, "ws://"+s.address+"/ws/leaderboard/quiz", nil) //nolint:bodyclose // the socket owns it
	require.NoError(t, err)
	defer func() { _ = socket.CloseNow() }()

	for who, conn := range map[string]net.Conn{
		"half of a header":                s.send("GET /healthz HTTP/1.1\r\n"),
		"half of a score":                 s.send(head("POST /api/scores", "", 100) + "{"),
		"half of the admin's settings":    s.send(head("PATCH "+stagetest.QuizSettings, stagetest.AdminToken, 100) + "{"),
		"half of a body that none reads":  s.send(head("GET /healthz", "", 100) + "{"),
		"half of a stranger's import":     s.send(head(importing, "", 100) + start),
		"half of an import, wrong token":  s.send(head(importing, "wrong", 100) + start),
		"one who leaves a reply unread":   s.send(head("GET /healthz", "", 0)),
		"one who leaves megabytes unread": s.send(strings.Repeat(head("GET /static/vendor/uplot/uplot.js", "", 0), 200)),
	} {
		s.awaitDrop(who, conn)
	}

	for _, upload := range uploads {
		_, err := io.WriteString(upload, rest)
		require.NoError(t, err)
		assert.Equal(t, http.StatusOK, statusOf(t, upload))
	}
	for lines := bufio.NewScanner(events); !strings.Contains(lines.Text(), "Mei"); {
		require.True(t, lines.Scan(), "the stream ended: %v", lines.Err())
	}
	for message := []byte{}; !strings.Contains(string(message), "Mei"); {
		_, message, err = socket.Read(ctx)
		require.NoError(t, err)
	}
}

func TestASlowHandlerIsNotAStalledClient(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	s := serveImpatiently(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		fmt.Fprint(w, "begun ")
		w.(http.Flusher).Flush()
		select {
		case <-release:
			fmt.Fprint(w, "and finished")
		case <-r.Context().Done():
		}
	}))
	waiting := []net.Conn{s.send(head("GET /poll", "", 0)), s.send(head("POST /move", "", 2) + "{}")}
	s.outwait()
	close(release)
	for _, conn := range waiting {
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		require.NoError(t, err)
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, "begun and finished", string(body))
	}
}

func TestAWriteLastsForAsLongAsItsReaderMoves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // whose clock is simulated
		server, client := net.Pipe()
		defer server.Close()
		const reads, pause = 100, 29 * time.Second
		go func() {
			ticker := time.NewTicker(pause)
			defer ticker.Stop()
			for range reads {
				<-ticker.C
				_, _ = client.Read(make([]byte, 1))
			}
		}()
		began := time.Now()
		written, err := writeWhileMoving(server, net.Buffers{make([]byte, 10), make([]byte, reads)}, clientPatience)
		require.ErrorIs(t, err, os.ErrDeadlineExceeded)
		assert.Equal(t, reads, written)
		assert.InDelta(t, 30, (time.Since(began) - reads*pause).Seconds(), 1, "seconds from the last read")
	})
}
