package screening

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/ranking"
)

func newGame() *backend.Game { return ranking.NewGame("g", "UTC", time.Time{}) }

func outcome(t *testing.T, game *backend.Game, pending *backend.Record, player *past) string {
	verdict := newChecker(game).verdict(pending, player, new(work))
	if verdict == nil {
		return "passed"
	}
	_, err := json.Marshal(verdict) // a figure that is not finite could never be stored
	require.NoError(t, err)
	require.NotEmpty(t, verdict.Reason.Text().Chinese)
	assert.NotRegexp(t, `\d`, verdict.Reason.Text().English)
	return string(verdict.Status) + " " + string(verdict.Reason)
}

func TestHistory(t *testing.T) {
	const held = "suspicious unusual_score"
	steady := []int64{60, 61, 62, 60, 61}
	for name, c := range map[string]struct {
		order   backend.Order
		history []int64
		score   int64
		want    string
	}{
		"a small step beyond a tight history": {backend.Descending, steady, 65, "passed"},
		"a leap":                              {backend.Descending, steady, 100, held},
		"a bad day":                           {backend.Descending, steady, 0, "passed"},
		"too short a history":                 {backend.Descending, steady[:4], 100, "passed"},
		"lower is better":                     {backend.Ascending, steady, 20, held},
		"higher is worse":                     {backend.Ascending, steady, 100, "passed"},
		"made before":                         {backend.Descending, append(slices.Repeat([]int64{10}, 19), 100), 100, "passed"},
		"only the latest count":               {backend.Descending, append([]int64{100}, slices.Repeat([]int64{10}, 20)...), 100, held},
		"all zero":                            {backend.Descending, make([]int64, 5), backend.MaxScore, held},
		"negative":                            {backend.Descending, []int64{-100, -101, -99, -100, -100}, -90, "passed"},
	} {
		game := newGame()
		game.Order = c.order
		assert.Equal(t, c.want, outcome(t, game, &backend.Record{Score: c.score}, &past{scores: c.history}), name)
	}
}

func withAnswers(correct int, seconds ...float64) *backend.Record {
	summary := &backend.Summary{}
	for i, s := range seconds {
		summary.Answers = append(summary.Answers, backend.Answer{Seconds: s, Correct: i < correct})
	}
	return &backend.Record{Detail: &backend.Detail{Summary: summary}}
}

func TestBehaviour(t *testing.T) {
	times := func(n int, seconds float64) []float64 { return slices.Repeat([]float64{seconds}, n) }
	for name, c := range map[string]struct {
		pending *backend.Record
		want    string
	}{
		"a person":              {withAnswers(5, 4.2, 0.4, 9, 3, 6), "passed"},
		"a script":              {withAnswers(10, times(10, 0)...), "rejected instant_answers"},
		"a script that pauses":  {withAnswers(10, append(times(9, 0.1), 40)...), "suspicious instant_answers"},
		"a metronome":           {withAnswers(10, times(10, 5)...), "suspicious uniform_answers"},
		"quick guesses":         {withAnswers(3, times(10, 0.3)...), "suspicious instant_answers"},
		"two lucky guesses":     {withAnswers(2, 0.3, 0.3), "suspicious instant_answers"},
		"every question lapsed": {withAnswers(0, times(10, 30)...), "passed"},
	} {
		assert.Equal(t, c.want, outcome(t, newGame(), c.pending, &past{}), name)
	}
}

func TestALaterRejectionOutweighsAHold(t *testing.T) {
	pending := withAnswers(5, 0.1, 0.1, 0.1, 0.1, 0.1)
	pending.Score = 100
	assert.Equal(t, "rejected instant_answers", outcome(t, newGame(), pending, &past{scores: make([]int64, 5)}))
}
