package platform_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// table is the part of a board, or of a stream's snapshot, that the tests compare.
type table struct {
	Entries []entry
	Total   int
}

type entry struct {
	Rank        int
	UserID      string `json:"user_id"`
	Score       float64
	TimeSpent   float64 `json:"time_spent"`
	SubmittedAt string  `json:"submitted_at"`
}

func (t table) lines() (lines []string) {
	for _, e := range t.Entries {
		lines = append(lines, fmt.Sprint(e.Rank, " ", e.UserID, " ", e.Score))
	}
	return lines
}

// stream is a game's server-sent events. A read gives up with the client's patience.
type stream struct {
	t      *testing.T
	header http.Header
	lines  *bufio.Scanner
}

func watch(t *testing.T, g game) *stream {
	response, err := g.Open(http.MethodGet, g.path("/leaderboard/live"), nil)
	require.NoError(t, err)
	t.Cleanup(func() { response.Body.Close() })
	require.Equal(t, http.StatusOK, response.StatusCode)
	return &stream{t, response.Header, bufio.NewScanner(response.Body)}
}

// next returns the rest of the next line that has a prefix, or false if the stream ends first.
func (s *stream) next(prefix string) (string, bool) {
	for s.lines.Scan() {
		if rest, ok := strings.CutPrefix(s.lines.Text(), prefix); ok {
			return rest, true
		}
	}
	return "", false
}

// reaches reads up to a table with these entries, each written "RANK USER SCORE".
func (s *stream) reaches(want ...string) bool {
	for data, ok := s.next("data:"); ok; data, ok = s.next("data:") {
		var snapshot table
		require.NoError(s.t, json.Unmarshal([]byte(data), &snapshot))
		if slices.Equal(want, snapshot.lines()) {
			return true
		}
	}
	return false
}

func (s *stream) await(want ...string) {
	s.t.Helper()
	require.True(s.t, s.reaches(want...), "the stream ended before %v: %v", want, s.lines.Err())
}
