package ranking_test

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

var now = time.Date(2027, time.January, 15, 4, 0, 0, 0, time.UTC)

type attempt struct {
	Name      string      `json:"name"`
	Score     json.Number `json:"score"`
	TimeSpent json.Number `json:"time_spent"`
}

func (a attempt) draft() *ranking.Draft {
	return &ranking.Draft{UserID: ranking.IDOfName(a.Name, ""), Name: a.Name, Score: string(a.Score), TimeSpent: string(a.TimeSpent)}
}

// rank folds drafts, all received at one moment unless they say otherwise, into a table.
func rank(t *testing.T, game *backend.Game, drafts ...*ranking.Draft) []ranking.Row {
	t.Helper()
	batch, folder := backend.NewBatch(backend.Head{Game: game}, now), ranking.FolderFor(game, calendar.Always)
	for _, draft := range drafts {
		score, problem := ranking.Check(game, draft, now)
		require.Nil(t, problem)
		batch.Add(score)
	}
	players := map[string]*backend.Player{}
	for userID, history := range ranking.ByUser(batch.Records) {
		players[userID] = folder.Replay(userID, history, 0)
	}
	window := backend.Window{Players: ranking.Sort(game, calendar.Forever, slices.Collect(maps.Values(players)))}
	return ranking.Rows(game, calendar.Forever, window)
}

// The offline page's tests read the same file, which keeps the two rankings alike.
func TestCasesSharedWithTheOfflinePage(t *testing.T) {
	var cases struct {
		Tables []struct {
			Title          string
			Attempts, Want []attempt
		}
		Same      [][2]string `json:"same_player"`
		Different [][2]string `json:"different_players"`
		Refused   []attempt
	}
	file, err := os.ReadFile("testdata/cases.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(file, &cases))
	require.NotZero(t, len(cases.Tables)*len(cases.Same)*len(cases.Different)*len(cases.Refused))
	quiz := ranking.NewQuiz("UTC", now)

	for _, table := range cases.Tables {
		var drafts []*ranking.Draft
		for _, a := range table.Attempts {
			drafts = append(drafts, a.draft())
		}
		got := []attempt{}
		for _, row := range rank(t, quiz, drafts...) {
			got = append(got, attempt{row.Name, json.Number(row.Score.String()), json.Number(row.TimeSpent.String())})
		}
		assert.Equal(t, table.Want, got, table.Title)
	}
	for _, pair := range cases.Same {
		assert.Equal(t, ranking.IDOfName(pair[0], pair[1]), ranking.IDOfName(pair[1], pair[0]), "%q", pair)
	}
	for _, pair := range cases.Different {
		assert.NotEqual(t, ranking.IDOfName(pair[0], ""), ranking.IDOfName(pair[1], ""), "%q", pair)
	}
	for _, a := range cases.Refused {
		typed := a.draft()
		typed.UserID = ""
		_, problem := ranking.Check(quiz, typed, now)
		assert.NotNil(t, problem, "%q", a)
	}
}
