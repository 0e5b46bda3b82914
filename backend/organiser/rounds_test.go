package organiser_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/backendtest/coretest"
	"ladder/backend/boards"
	"ladder/backend/organiser"
	"ladder/backend/ranking"
	"ladder/backend/sheets"
)

// quiz is the built-in game, under rules that each test chooses.
type quiz struct {
	*coretest.Core
	t *testing.T
}

func newQuiz(t *testing.T, rules string) quiz {
	q := quiz{coretest.New(t, ranking.NewQuiz("Asia/Shanghai", backendtest.Epoch)), t}
	require.NoError(t, q.configure(rules))
	return q
}

func (q quiz) configure(rules string) error {
	var edit ranking.Edit
	require.NoError(q.t, json.Unmarshal([]byte(rules), &edit))
	_, err := q.Organiser.Configure(q.t.Context(), backend.QuizID, edit)
	return err
}

func (q quiz) newRound(rules string) {
	_, err := q.Organiser.Reset(q.t.Context(), backend.QuizID)
	require.NoError(q.t, err)
	require.NoError(q.t, q.configure(rules))
}

// play enters a score a second after the last, and returns its id.
func (q quiz) play(name, score, seconds string) string {
	q.Clock.Advance(time.Second)
	return q.Play(ranking.Draft{Name: name, Groups: backend.Groups{Department: "技术部"}, Score: score, TimeSpent: seconds})[0].ID
}

func (q quiz) export(round int, format sheets.Format) []byte {
	export, err := q.Organiser.Export(q.t.Context(), boards.View{GameID: backend.QuizID, Round: round})
	require.NoError(q.t, err)
	var file bytes.Buffer
	if format == sheets.JSON {
		require.NoError(q.t, sheets.WriteJSON(&file, export.Attempts))
	} else {
		require.NoError(q.t, sheets.WriteStandings(&file, format, sheets.Layout{Rules: export.Game.Rules}, export.Uses, export.Standings))
	}
	return file.Bytes()
}

func (q quiz) load(file []byte) (organiser.ImportReport, error) {
	rows, err := sheets.ReadScores(file, backend.Rules{IdentifyBy: backend.ByName}, sheets.Choices{})
	require.NoError(q.t, err)
	return q.Organiser.Import(q.t.Context(), backend.QuizID, rows, organiser.ImportOptions{})
}

func (q quiz) mustLoad(file []byte) (imported int) {
	q.t.Helper()
	report, err := q.load(file)
	require.NoError(q.t, err)
	return report.Imported
}

func TestAnOldRoundIsShownUnderItsOwnRules(t *testing.T) {
	q := newQuiz(t, `{"decimals": 1, "order": "asc", "timing": "none"}`)
	q.play("Ann", "7.5", "")
	q.play("Bob", "9", "")
	_, err := q.Organiser.SetVoided(t.Context(), q.play("Bob", "0.5", ""), true)
	require.NoError(t, err)
	q.newRound(`{"decimals": 3, "order": "desc", "score_type": "cumulative", "timezone": "UTC"}`)
	q.play("Cy", "1.125", "")
	q.play("Cy", "2", "")

	const header = "\uFEFFrank,name,department,score,time_spent,submitted_at\r\n"
	assert.Equal(t, header+"1,Ann,技术部,7.5,,2027-01-15 12:00:01.000+08:00\r\n2,Bob,技术部,9,,2027-01-15 12:00:02.000+08:00\r\n",
		string(q.export(1, sheets.CSV)))
	assert.Equal(t, header+"1,Cy,技术部,3.125,,2027-01-15 04:00:05.000+00:00\r\n", string(q.export(2, sheets.CSV)))
	assert.Contains(t, string(q.export(1, sheets.JSON)), `"score":0.5,`)

	changes, err := q.Organiser.Changes(t.Context(), backend.QuizID, 0, 3)
	require.NoError(t, err)
	assert.Equal(t, "void 0.5", fmt.Sprint(changes[2].Kind, " ", changes[2].Score))
}

func TestEachExportImportsAgainUnderAnyRules(t *testing.T) {
	for name, c := range map[string]struct {
		rules, seconds string
		want           []string
	}{
		"a sum":           {`{"score_type": "cumulative", "decimals": 3}`, "12.345", []string{"1 Bob 40", "2 Ann 31.734"}},
		"an untimed sum":  {`{"score_type": "cumulative", "decimals": 3, "timing": "none"}`, "", []string{"1 Bob 40", "2 Ann 31.734"}},
		"the lowest wins": {`{"order": "asc", "decimals": 3, "timing": "none"}`, "", []string{"1 Ann 1.234", "2 Bob 40"}},
		"the last counts": {`{"score_type": "latest", "decimals": 3}`, "9", []string{"1 Bob 40", "2 Ann 30.5"}},
	} {
		t.Run(name, func(t *testing.T) {
			q := newQuiz(t, c.rules)
			q.play("Ann", "1.234", c.seconds)
			q.play("Ann", "30.5", c.seconds)
			q.play("Bob", "40", c.seconds)
			for _, format := range []sheets.Format{sheets.CSV, sheets.XLSX, sheets.JSON} {
				file := q.export(1, format)
				assert.Zero(t, q.mustLoad(file), "%s, into its own round", format)
				other := newQuiz(t, c.rules)
				other.mustLoad(file)
				assert.Equal(t, c.want, other.Top(boards.View{}), format)
			}
		})
	}
}

func TestATotalMayPassTheBoundsOnlyIfTheRoundHasIt(t *testing.T) {
	q := newQuiz(t, `{"score_type": "cumulative"}`)
	q.play("Ann", "90", "30")
	q.play("Ann", "80", "30")
	file := q.export(1, sheets.CSV)
	assert.Zero(t, q.mustLoad(file))
	assert.Equal(t, 1, q.mustLoad(append(file, "2,Bob,技术部,70,30,2027-01-15 12:00:00+08:00\r\n"...)))

	_, err := q.load(bytes.Replace(file, []byte(",170,"), []byte(",1700,"), 1))
	require.ErrorIs(t, err, backend.ErrBadRows)
	assert.ErrorContains(t, err, "1700")
	assert.Equal(t, []string{"1 Ann 170", "2 Bob 70"}, q.Top(boards.View{}))

	q.newRound(`{}`)
	_, err = q.load(file)
	require.ErrorIs(t, err, backend.ErrBadRows)
	require.NoError(t, q.configure(`{"max_score": 200}`))
	assert.Equal(t, 1, q.mustLoad(file))
}

func TestAScoresFileIsReadByItsNumbersWhateverItsDecimals(t *testing.T) {
	file := []byte(`[{"name":"Ann","department":"技术部","score":87.5,"decimals":2,"submitted_at":"2027-01-15T03:00:00Z","seq":3}]`)
	q := newQuiz(t, `{}`)
	_, err := q.load(file)
	require.ErrorIs(t, err, backend.ErrBadRows, "it is never rounded")
	require.NoError(t, q.configure(`{"decimals": 1}`))
	q.mustLoad(file)
	assert.Equal(t, []string{"1 Ann 87.5"}, q.Top(boards.View{}))
}

func TestWhatDecidesThePrizeWhenTimesAreMissing(t *testing.T) {
	for sheet, want := range map[string]string{
		"name,score\nAnn,5\nBob,5\n":                  "submitted_at Ann",
		"name,score,time_spent\nAnn,5,\nBob,5,60\n":   "time_spent Bob",
		"name,score,time_spent\nAnn,5,-\nBob,5,N/A\n": "submitted_at Ann",
	} {
		q := newQuiz(t, `{"prizes": 1, "order": "asc"}`)
		q.mustLoad([]byte(sheet))
		standings, err := q.Organiser.Standings(t.Context(), backend.QuizID, boards.Page{Size: 10})
		require.NoError(t, err)
		assert.Equal(t, want, standings.Tie.DecidedBy+" "+standings.Tie.Entries[0].Name, sheet)
	}
}

func TestTiersAndThresholdsKeepTheirValuesWhenTheDecimalsChange(t *testing.T) {
	q := newQuiz(t, `{"decimals": 1, "tiers": [{"name": "Gold", "min_score": 90.5}], "anticheat": {"max_score": 99.5}}`)
	q.play("Ann", "1", "30")
	q.newRound(`{"decimals": 2}`)
	game, err := q.Followers.Game(t.Context(), backend.QuizID)
	require.NoError(t, err)
	_, high, _ := ranking.PlausibleRange(game)
	assert.EqualValues(t, 9950, high)
	gold := ranking.Bands(game)[0]
	assert.True(t, gold.Holds(9050))
	assert.False(t, gold.Holds(9049))

	assert.ErrorContains(t, q.configure(`{"decimals": 0}`), "tiers[0]")
	assert.ErrorContains(t, q.configure(`{"decimals": 0, "tiers": []}`), "anticheat.max_score")
}
