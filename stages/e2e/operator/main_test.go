// Package operator does the operator's and the teacher's jobs with the real program.
package operator

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

func TestMain(m *testing.M) { backendtest.Main(m) }

const (
	root      = "../../.."
	quizAdmin = stagetest.QuizAdmin
)

type (
	settings = stagetest.Settings
	object   = stagetest.Object
)

// private leaves Redis and PostgreSQL to the program.
var private = settings{"redis.url": "", "postgres.url": ""}

// passes checks the exit status and returns the standard output.
func passes(t *testing.T, outcome stagetest.Outcome) string {
	t.Helper()
	require.Equal(t, 0, outcome.Status, outcome)
	return outcome.Stdout
}

func refuses(t *testing.T, outcome stagetest.Outcome, pattern string) {
	t.Helper()
	require.Equal(t, 1, outcome.Status, outcome)
	assert.Regexp(t, pattern, outcome.Stdout+outcome.Stderr)
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(content)
}

func assertEmpty(t *testing.T, dir string) {
	t.Helper()
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, left)
}

// standings returns the quiz as players and the organiser see it.
func standings(c *stagetest.Client) string {
	var views strings.Builder
	for _, path := range []string{"/api/leaderboard?top=1000", "/api/stats", quizAdmin + "/hidden", quizAdmin + "/export?format=csv"} {
		views.Write(c.Admin().Get(path).OK().Body)
	}
	return views.String()
}

// awaitStored returns once PostgreSQL has all that the journal does.
func awaitStored(t *testing.T, c *stagetest.Client) {
	backendtest.Until(t, "the journal is empty", func() bool {
		return c.Admin().Get("/api/admin/performance").OK().Text("write_queue_length") == "0"
	})
}
