package ranking_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/ranking"
)

func edited(game *backend.Game, edit string, hasScores bool) (*backend.Game, []string, error) {
	var parsed ranking.Edit
	if err := json.Unmarshal([]byte(edit), &parsed); err != nil {
		return nil, nil, err
	}
	return ranking.ApplyEdit(game, parsed, hasScores)
}

// draftOf reads "NAME SCORE", then optionally "/SECONDS" and "@MINUTES_AGO".
func draftOf(text string) *ranking.Draft {
	var draft ranking.Draft
	text, ago, _ := strings.Cut(text, "@")
	if minutes, err := time.ParseDuration(ago + "m"); err == nil {
		draft.SubmittedAt = now.Add(-minutes)
	}
	text, draft.TimeSpent, _ = strings.Cut(text, "/")
	draft.UserID, draft.Score, _ = strings.Cut(text, " ")
	return &draft
}

func TestRulesDecideTheTable(t *testing.T) {
	for _, test := range []struct{ title, rules, attempts, want string }{
		{"no time is slowest", `{}`, "A 5, B 5/999999999, C 5/0.001", "1 C 5/0.001, 2 B 5/999999999, 3 A 5/0"},
		{"reached earlier beats logged earlier", `{}`, "A 5, B 5@1", "1 B 5/0, 2 A 5/0"},
		{"ascending turns only the score round", `{"order":"asc"}`, "A 5/9, B 5/9, C 5/2, D -1, A 6", "1 D -1/0, 2 C 5/2, 3 A 5/9, 4 B 5/9"},
		{"shared ranks leave a gap", `{"ties":"shared"}`, "A 31, B 30, C 30, D 29", "1 A 31/0, 2 B 30/0, 2 C 30/0, 4 D 29/0"},
		{"sharing needs equal times too", `{"ties":"shared"}`, "A 30/2, B 30/1", "1 B 30/1, 2 A 30/2"},
		{"latest may be worse", `{"score_type":"latest"}`, "A 9/1, B 5, A 2/7", "1 B 5/0, 2 A 2/7"},
		{"latest goes by time of receipt", `{"score_type":"latest"}`, "A 2, A 9@5", "1 A 2/0"},
		{"cumulative sums both", `{"score_type":"cumulative"}`, "A 9/1.5, A -2/2, A 1", "1 A 8/3.5"},
		{"adding nothing keeps the place", `{"score_type":"cumulative"}`, "A 40, B 40, A 0", "1 A 40/0, 2 B 40/0"},
		{"a total is reached by its last score", `{"score_type":"cumulative"}`, "A 30, B 40, A 10", "1 B 40/0, 2 A 40/0"},
		{"a total of nothing dates from the first", `{"score_type":"cumulative"}`, "A 0, B 0, A 0", "1 A 0/0, 2 B 0/0"},
		{"decimals are exact", `{"score_type":"cumulative","decimals":2}`, "A 0.1, A 0.2, B -0.05", "1 A 0.3/0, 2 B -0.05/0"},
		{"the largest scores differ", `{}`, "A 9007199254740990, B 9007199254740991", "1 B 9007199254740991/0, 2 A 9007199254740990/0"},
	} {
		game, _, err := edited(ranking.NewGame("g", "UTC", now), test.rules, false)
		require.NoError(t, err)
		var drafts []*ranking.Draft
		for text := range strings.SplitSeq(test.attempts, ", ") {
			drafts = append(drafts, draftOf(text))
		}
		var got []string
		for _, row := range rank(t, game, drafts...) {
			got = append(got, fmt.Sprintf("%d %s %s/%s", row.Rank, row.Name, row.Score, row.TimeSpent))
		}
		assert.Equal(t, test.want, strings.Join(got, ", "), test.title)
	}
}

func TestNumbersAreNeverRounded(t *testing.T) {
	for places, tests := range map[int]map[string]string{
		0: {
			"0": "0", "-0": "0", "+7": "7", "7.000": "7", "1e3": "1000", "010": "10", "010.0": "10",
			"9007199254740991": "9007199254740991", "-9007199254740991": "-9007199254740991",
			"9007199254740992": "out_of_range", "9007199254740993": "out_of_range", "-9223372036854775808": "out_of_range",
			"18446744073709551617": "out_of_range", "1e999": "out_of_range", "7.5": "not_whole", "1e-999": "not_whole",
			"": "required", "NaN": "not_a_number", "0x10": "not_a_number", "1_0": "not_a_number", "1/2": "not_a_number",
			"1e99999999": "not_a_number",
		},
		3: {
			"1.005": "1.005", ".5": "0.5", "5.": "5", "-0.001": "-0.001", "1.0005": "too_precise",
			"9007199254740.991": "9007199254740.991", "9007199254741": "out_of_range",
		},
	} {
		for text, want := range tests {
			units, problem := ranking.ParseFixed("score", text, places, -backend.MaxScore, backend.MaxScore)
			got := backend.Decimal{Units: units, Places: places}.String()
			if problem != nil {
				got = problem.Code
			}
			assert.Equal(t, want, got, "%q to %d places", text, places)
		}
	}
}

func TestPercentileIsTheShareBehindRoundedDown(t *testing.T) {
	for _, test := range []struct {
		rank, total int
		want        string
	}{{2052, 43302, "95.26"}, {1, 3, "66.66"}, {1, 1_000_000, "99.99"}, {9, 9, "0"}, {1, 1, "0"}} {
		assert.Equal(t, test.want, ranking.Percentile(test.total-test.rank, test.total).String())
	}
}

func TestAQuizPlayersIDNeverChanges(t *testing.T) {
	assert.Equal(t, "9a54a2f7389305215781", ranking.IDOfName(" Mei ", "Sales"), "the start of the SHA-256 of mei, NUL, sales")
	assert.NotEqual(t, ranking.IDOfName("x:y", "z"), ranking.IDOfName("x", "y:z"))
}

func TestATieBreakReadsBack(t *testing.T) {
	for _, order := range []backend.Order{backend.Ascending, backend.Descending} {
		for _, want := range []backend.Entry{{Seq: 1, ReachedAt: 1}, {TimeSpent: ranking.MaxTimeSpent, ReachedAt: backend.MillisOf(now), Seq: 1 << 47}} {
			key := ranking.KeyOf(order, "李:1", &want)
			var got backend.Entry
			ranking.ReadTieBreak(key.Member, order, &got)
			assert.Equal(t, want, got)
			assert.Equal(t, "李:1", ranking.UserOf(key))
		}
	}
}

func TestRulesThatWouldReorderScoresLock(t *testing.T) {
	game := ranking.NewGame("g", "UTC", now)
	for _, edit := range []string{`{"score_type":"latest"}`, `{"order":"asc"}`, `{"decimals":1}`, `{"timezone":"Asia/Tokyo"}`, `{"dimensions":[]}`} {
		_, changed, err := edited(game, edit, false)
		require.NoError(t, err, edit)
		assert.Len(t, changed, 1, edit)
		_, _, err = edited(game, edit, true)
		assert.ErrorIs(t, err, backend.ErrRuleLocked, edit)
	}
	_, changed, err := edited(game, `{"order":"desc","ties":"shared","max_score":10}`, true)
	require.NoError(t, err)
	assert.Equal(t, []string{"ties", "max_score"}, changed)
}

func TestBoundsKeepTheirValueWhenDecimalsChange(t *testing.T) {
	game, _, err := edited(ranking.NewGame("g", "UTC", now), `{"max_score":10}`, false)
	require.NoError(t, err)
	game, _, err = edited(game, `{"decimals":2}`, false)
	require.NoError(t, err)
	assert.Equal(t, []int64{-backend.MaxScore, 1000}, []int64{game.MinScore, game.MaxScore})
}
