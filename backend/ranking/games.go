package ranking

import (
	"crypto/rand"
	mathrand "math/rand/v2"
	"strings"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
)

// NewGame returns a game with the default rules, ready for FirstRecord.
func NewGame(id, timezone string, now time.Time) *backend.Game {
	return &backend.Game{
		Key: backend.GameKey(mathrand.Int64N(1<<63-1) + 1), ID: id, Secret: rand.Text(),
		CreatedAt: backend.MillisOf(now).Time(),
		Rules: backend.Rules{
			ScoreType: backend.Highest, Order: backend.Descending, Ties: backend.EarliestWins, Timing: backend.TimeOptional,
			Calendar: calendar.Calendar{
				Dimensions: []calendar.Dimension{calendar.Daily, calendar.Weekly, calendar.AllTime}, Timezone: timezone,
			},
			Partitions: 1, IdentifyBy: backend.ByID, Format: backend.AsNumber,
		},
		Settings: backend.Settings{
			Name: id, Departments: []string{}, Submit: backend.ServerOnly, Visibility: backend.Public, Prizes: backend.PodiumPlaces,
			Tiers: []backend.Tier{}, GroupScore: backend.GroupScore{By: backend.Average},
		},
		MinScore: -backend.MaxScore, MaxScore: backend.MaxScore,
		Anticheat: DefaultAnticheat(),
		Round:     1, Revision: 1, RoundStart: 1,
	}
}

// NewQuiz returns the built-in game: anyone may give a name, a department, a score up to 100 and a time.
func NewQuiz(timezone string, now time.Time) *backend.Game {
	quiz := NewGame(backend.QuizID, timezone, now)
	quiz.Name = "知识竞赛 Quiz"
	quiz.Departments = []string{"技术部", "产品部", "市场部", "运营部", "设计部"}
	quiz.Submit = backend.OpenToAll
	quiz.IdentifyBy = backend.ByName
	quiz.Timing = backend.TimeRequired
	quiz.MinScore, quiz.MaxScore = 0, 100
	return quiz
}

// FirstRecord returns the record that starts a game's log.
func FirstRecord(game *backend.Game) backend.Record {
	return backend.NewBatch(backend.Head{}, game.CreatedAt).
		Add(backend.Record{Kind: backend.KindCreate, Detail: &backend.Detail{State: game}})
}

// IsGameID reports whether id matches [a-z0-9_-]{1,64}.
func IsGameID(id string) bool {
	return len(id) >= 1 && len(id) <= 64 && !strings.ContainsFunc(id, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '_' && r != '-'
	})
}
