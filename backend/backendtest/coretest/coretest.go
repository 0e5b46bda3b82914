// Package coretest gives a test the intake, the follower and the reads of one game, with no stage around them.
package coretest

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/backendtest"
	"ladder/backend/boards"
	"ladder/backend/follower"
	"ladder/backend/intake"
	"ladder/backend/organiser"
	"ladder/backend/ranking"
	"ladder/backend/store/files"
	"ladder/backend/store/journal"
	"ladder/backend/store/memory"
)

// Core keeps a game's log in files, and its ranks in memory.
type Core struct {
	Log       *files.Log
	Ranks     backend.Ranks
	Followers *follower.Service
	Intake    *intake.Service
	Boards    *boards.Service
	Organiser *organiser.Service
	Clock     backendtest.Clock
	Meters    backend.Meters

	t      testing.TB
	gameID string
}

// New returns a core that holds the game. It is closed with the test.
func New(t testing.TB, game *backend.Game) *Core {
	dir := t.TempDir()
	wal, err := journal.Open(filepath.Join(dir, "journal.db"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, wal.Close()) })
	c := &Core{t: t, gameID: game.ID, Ranks: memory.New()}
	c.Log, err = files.Open(dir, wal)
	require.NoError(t, err)
	require.NoError(t, c.Log.Create(t.Context(), ranking.FirstRecord(game)))

	c.Followers = follower.New(follower.Options{
		Log: c.Log, Router: follower.OneHome{Store: c.Ranks}, Layout: ranking.Layout{Periods: true}, Clock: c.Clock.Now, Meters: &c.Meters,
		ReadWait: backendtest.Patience, RankWait: backendtest.Patience,
	})
	t.Cleanup(func() { require.NoError(t, c.Followers.Close()) })
	c.Intake = intake.New(intake.Options{Log: c.Log, Followers: c.Followers, Clock: c.Clock.Now, Meters: &c.Meters})
	t.Cleanup(func() { require.NoError(t, c.Intake.Close()) })
	c.Boards = boards.New(boards.Options{
		Log: c.Log, Sorter: c.Log, Followers: c.Followers, Clock: c.Clock.Now, Scratch: func() backend.Ranks { return memory.New() },
	})
	c.Organiser = organiser.New(organiser.Options{
		Log: c.Log, Followers: c.Followers, Intake: c.Intake, Boards: c.Boards, Clock: c.Clock.Now, Sorter: c.Log,
	})
	return c
}

// Submit enters scores as the game's server, and returns once they are ranked.
func (c *Core) Submit(drafts ...ranking.Draft) ([]intake.Receipt, error) {
	return c.Intake.Submit(c.t.Context(), intake.Submission{
		GameID: c.gameID, Drafts: drafts, Caller: auth.Caller{Role: auth.RoleServer}, Wait: true,
	})
}

// Play is Submit for scores that must be taken.
func (c *Core) Play(drafts ...ranking.Draft) []intake.Receipt {
	c.t.Helper()
	receipts, err := c.Submit(drafts...)
	require.NoError(c.t, err)
	return receipts
}

// Top returns the first rows of one of the game's boards, each as "RANK NAME SCORE".
func (c *Core) Top(view boards.View) []string {
	c.t.Helper()
	view.GameID = c.gameID
	table, err := c.Boards.Table(c.t.Context(), view, boards.Page{Size: 100})
	require.NoError(c.t, err)
	var rows []string
	for _, row := range table.Entries {
		rows = append(rows, fmt.Sprintf("%d %s %s", row.Rank, row.Name, row.Score))
	}
	return rows
}
