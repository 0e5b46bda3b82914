// Package livetest is a client of the streams for tests. It applies deltas as a page does.
package livetest

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
)

// Message is one JSON object from a stream.
type Message map[string]any

// Ranks lists a table's entries, each as "RANK NAME SCORE".
func (m Message) Ranks() []string {
	lines := []string{}
	for _, entry := range m.entries() {
		lines = append(lines, line(entry))
	}
	return lines
}

func (m Message) entries() []any {
	if top, ok := m["top20"].([]any); ok {
		return top
	}
	entries, _ := m["entries"].([]any)
	return entries
}

func line(entry any) string {
	fields, _ := entry.(map[string]any)
	if fields["rank"] == nil {
		return "unranked"
	}
	return fmt.Sprint(fields["rank"], " ", fields["name"], " ", fields["score"])
}

// Game returns a field of the game that a table belongs to.
func (m Message) Game(field string) any {
	game, _ := m["game"].(map[string]any)
	return game[field]
}

// ErrorCode returns the code of an error message.
func (m Message) ErrorCode() any {
	problem, _ := m["error"].(map[string]any)
	return problem["code"]
}

// Types lists the type of each message.
func Types(messages []Message) (types []any) {
	for _, m := range messages {
		types = append(types, m["type"])
	}
	return types
}

// Stream reads only when it is asked to, so a test can also play a watcher that has stalled.
type Stream struct {
	Header http.Header
	// Table is the last whole table with the deltas since applied. A test that resumes sets it.
	Table Message
	// Standing is the last one received, as "RANK NAME SCORE" or "unranked".
	Standing string
	// Retry is the value of the retry line, once that has been read.
	Retry string
	// LastEventID is the last id line, which a browser sends back when it reconnects.
	LastEventID string
	// Close leaves. It is also called when the test ends.
	Close func()

	t      testing.TB
	socket *websocket.Conn
	// read returns a message's JSON and its event's id; for a heartbeat, neither.
	read func() (data, id string, err error)
}

// Open starts an event stream. header lists names and values in turn.
func Open(t testing.TB, client *http.Client, url string, header ...string) *Stream {
	t.Helper()
	s, err := TryOpen(t, client, url, header...)
	require.NoError(t, err)
	return s
}

// TryOpen is Open for any goroutine.
func TryOpen(t testing.TB, client *http.Client, url string, header ...string) (*Stream, error) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	request.Header = headerOf(header)
	response, err := client.Do(request) //nolint:bodyclose // by the stream's Close
	if err != nil {
		return nil, err
	}
	s := &Stream{t: t, Header: response.Header, Close: func() { _ = response.Body.Close() }}
	t.Cleanup(s.Close)
	if response.StatusCode != http.StatusOK {
		body, _ := io.ReadAll(response.Body)
		return nil, fmt.Errorf("%s: %s", response.Status, body)
	}
	lines := bufio.NewReader(response.Body)
	s.read = func() (string, string, error) { return s.readEvent(lines) }
	return s, nil
}

func headerOf(pairs []string) http.Header {
	header := http.Header{}
	for pair := range slices.Chunk(pairs, 2) {
		header.Set(pair[0], pair[1])
	}
	return header
}

func (s *Stream) readEvent(lines *bufio.Reader) (data, id string, err error) {
	for {
		text, err := lines.ReadString('\n')
		if err != nil {
			return "", "", err
		}
		switch name, value, _ := strings.Cut(strings.TrimSuffix(text, "\n"), ": "); {
		case text == ": ping\n", text == "\n" && data != "":
			return data, id, nil
		case name == "data":
			data = value
		case name == "id":
			id = value
		case name == "retry":
			s.Retry = value
		}
	}
}

// Dial starts a stream over a WebSocket.
func Dial(t testing.TB, client *http.Client, url string, header ...string) *Stream {
	t.Helper()
	//nolint:bodyclose // the library does
	conn, response, err := websocket.Dial(t.Context(), url, &websocket.DialOptions{HTTPClient: client, HTTPHeader: headerOf(header)})
	require.NoError(t, err)
	conn.SetReadLimit(-1)
	s := &Stream{t: t, Header: response.Header, socket: conn, Close: func() { _ = conn.CloseNow() }}
	t.Cleanup(s.Close)
	s.read = func() (string, string, error) {
		_, data, err := conn.Read(context.Background())
		if string(data) == `{"type":"ping"}` {
			data = nil
		}
		return string(data), "", err
	}
	return s
}

// Send writes to a WebSocket.
func (s *Stream) Send(text string) {
	s.t.Helper()
	require.NoError(s.t, s.socket.Write(s.t.Context(), websocket.MessageText, []byte(text)))
}

// patiently cuts the stream if what it waits for never comes.
func (s *Stream) patiently() (done func() bool) {
	return time.AfterFunc(backendtest.Patience, s.Close).Stop
}

// Next returns the next message.
func (s *Stream) Next() Message {
	s.t.Helper()
	defer s.patiently()()
	for {
		data, id, err := s.read()
		require.NoError(s.t, err, "the table is %v and the standing %q", s.Table.Ranks(), s.Standing)
		if data != "" {
			return s.take(data, id)
		}
	}
}

func (s *Stream) take(data, id string) Message {
	s.t.Helper()
	var m Message
	require.NoError(s.t, json.Unmarshal([]byte(data), &m), data)
	if s.socket == nil {
		inside, _ := m["id"].(string)
		require.True(s.t, strings.HasSuffix(id, inside) && (id == "") == (inside == ""), "the id line is %q, and the id %q", id, inside)
		s.LastEventID = cmp.Or(id, s.LastEventID)
	}
	switch m["type"] {
	case "update", "snapshot":
		s.Table = m
	case "delta":
		require.Equal(s.t, s.Table["id"], m["base"], "a delta must start from the table that is held")
		s.Table = applied(s.Table, m)
	case "standing":
		if standing, beside := m["standing"]; beside {
			s.Standing = line(standing)
		} else {
			s.Standing = line(map[string]any(m))
		}
	}
	return m
}

func applied(table, delta Message) Message {
	entries := []any{}
	for _, edit := range delta["edits"].([]any) {
		run, ok := edit.([]any)
		if !ok {
			entries = append(entries, edit)
			continue
		}
		for _, old := range table.entries()[int(run[0].(float64)):][:int(run[1].(float64))] {
			entry := maps.Clone(old.(map[string]any))
			entry["rank"] = entry["rank"].(float64) + run[2].(float64)
			entries = append(entries, entry)
		}
	}
	next := maps.Clone(table)
	maps.Copy(next, delta)
	delete(next, "base")
	delete(next, "edits")
	next["type"], next["entries"] = table["type"], entries
	return next
}

// Until reads until a condition holds, and returns the messages that it took.
func (s *Stream) Until(holds func() bool) (read []Message) {
	s.t.Helper()
	for !holds() {
		read = append(read, s.Next())
	}
	return read
}

// AwaitRanks reads until the table has exactly these entries.
func (s *Stream) AwaitRanks(lines ...string) []Message {
	s.t.Helper()
	return s.Until(func() bool { return s.Table != nil && slices.Equal(s.Table.Ranks(), lines) })
}

// AwaitField reads until a field of the table has a value.
func (s *Stream) AwaitField(name string, value any) []Message {
	s.t.Helper()
	return s.Until(func() bool { return fmt.Sprint(s.Table[name]) == fmt.Sprint(value) })
}

// AwaitStanding reads until that is the player's standing.
func (s *Stream) AwaitStanding(line string) []Message {
	s.t.Helper()
	return s.Until(func() bool { return s.Standing == line })
}

// AwaitPing checks that the next thing on the stream is a heartbeat.
func (s *Stream) AwaitPing() {
	s.t.Helper()
	defer s.patiently()()
	data, _, err := s.read()
	require.NoError(s.t, err)
	require.Empty(s.t, data)
}

// AwaitEnd reads until the server closes the stream.
func (s *Stream) AwaitEnd() {
	s.t.Helper()
	done := s.patiently()
	for {
		if _, _, err := s.read(); err != nil {
			require.True(s.t, done(), "the stream stayed open")
			return
		}
	}
}
