package organiser_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/backendtest/coretest"
	"ladder/backend/boards"
	"ladder/backend/calendar"
	"ladder/backend/organiser"
	"ladder/backend/people"
	"ladder/backend/ranking"
	"ladder/backend/sheets"
)

var (
	someNames       = []string{"Ann", "ann", "Bo", "Cy", "Di", "林岚"}
	someDepartments = []string{"", "HR", "IT", "Legal"}
	someTeams       = []string{"", "", "Owls", "Foxes"}
)

// randomGame is a game with random rules, to which random things are done. Those that it refuses are left out.
type randomGame struct {
	quiz
	random *rand.Rand
	game   *backend.Game
	parts  []string
	scores []string // ids
	story  []string
}

func newRandomGame(t *testing.T, seed uint64) *randomGame {
	g := &randomGame{random: rand.New(rand.NewPCG(seed, 17)), game: ranking.NewQuiz("Asia/Shanghai", backendtest.Epoch), parts: []string{""}}
	game := g.game
	game.IdentifyBy = oneOf(g, backend.ByName, backend.ByName, backend.ByID)
	game.ScoreType = oneOf(g, backend.Highest, backend.Latest, backend.Cumulative, backend.Cumulative)
	game.Order, game.Timing = oneOf(g, backend.Ascending, backend.Descending), backend.TimeOptional
	game.Departments, game.MaxScore = oneOf(g, []string{}, []string{"HR", "IT"}), 9
	if game.ScoreType == backend.Cumulative {
		game.Parts = oneOf(g, backend.Parts{}, backend.Parts{Days: true}, backend.Parts{Names: []string{"Music", "Film"}})
	}
	if game.Parts.Days {
		g.parts = []string{"2027-01-13", "2027-01-14", "2027-01-15"}
	} else if game.Parts.IsSet() {
		g.parts = game.Parts.Names
	}
	g.quiz = quiz{coretest.New(t, game), t}
	g.Organiser = g.withSteps(oneOf(g, 2, 1000), g.Log)
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("%s %s %+v\n%s", game.IdentifyBy, game.ScoreType, game.Parts, strings.Join(g.story, "\n"))
		}
	})
	return g
}

func oneOf[T any](g *randomGame, choices ...T) T { return choices[g.random.IntN(len(choices))] }

func (g *randomGame) tell(words ...any) {
	g.story = append(g.story, strings.TrimSpace(fmt.Sprintln(words...)))
}

func (g *randomGame) anyPlayer() string {
	found, err := g.Organiser.FindPlayers(g.t.Context(), backend.QuizID, "", boards.Page{Size: 100})
	require.NoError(g.t, err)
	return oneOf(g, append(found.Players, organiser.Player{})...).UserID
}

func (g *randomGame) act() {
	ctx := g.t.Context()
	g.Clock.Advance(time.Second)
	switch g.random.IntN(12) {
	case 0:
		id, voided := oneOf(g, append(g.scores, "none")...), g.random.IntN(3) > 0
		_, err := g.Organiser.SetVoided(ctx, id, voided)
		g.tell("void", id, voided, err)
	case 1, 2:
		userID, other := g.anyPlayer(), g.anyPlayer()
		edits := []organiser.PlayerEdit{
			{Name: new(oneOf(g, someNames...))}, {Department: new(oneOf(g, someDepartments...))}, {Team: new(oneOf(g, someTeams...))},
			{Hidden: new(true)}, {MergeInto: &other},
		}
		i := g.random.IntN(len(edits))
		edited, err := g.Organiser.EditPlayer(ctx, backend.QuizID, userID, edits[i])
		g.tell("edit", i, userID, edited.Person, edited.MergedInto, err)
	case 3:
		_, _ = g.send(g.anySheet(), g.anyMode())
	case 4:
		file := "name,department,team\n" + oneOf(g, someNames...) + ",HR," + oneOf(g, someTeams...)
		roster, err := sheets.ReadRoster([]byte(file), g.game.Rules, sheets.Choices{})
		require.NoError(g.t, err)
		_, err = g.Organiser.AddToRoster(ctx, backend.QuizID, roster)
		g.tell("roster", file, err)
	default:
		draft := ranking.Draft{
			Name: oneOf(g, someNames...), Groups: backend.Groups{Department: oneOf(g, someDepartments...), Team: oneOf(g, someTeams...)},
			Part: oneOf(g, g.parts...), Score: fmt.Sprint(g.random.IntN(10)), TimeSpent: oneOf(g, "", "1", "2.5"),
		}
		if g.game.IdentifyBy == backend.ByID {
			draft.UserID = oneOf(g, "E1", "E2", "E3", "Bo")
		}
		receipts, err := g.Submit(draft)
		if err == nil {
			g.scores = append(g.scores, receipts[0].ID)
		}
		g.tell("play", draft.UserID, draft.Name, draft.Groups, draft.Part, draft.Score, draft.TimeSpent, g.scores[max(len(g.scores)-1, 0):], err)
	}
}

func (g *randomGame) anyMode() organiser.Mode { return oneOf(g, organiser.Add, organiser.Replace) }

// anySheet returns random rows, or an export of the game as it was some changes ago.
func (g *randomGame) anySheet() []byte {
	if g.random.IntN(4) == 0 {
		file := g.export(0, oneOf(g, sheets.CSV, sheets.JSON))
		for range 3 {
			g.act()
		}
		return file
	}
	columns := map[string][]string{"name": someNames, "score": {"0", "3", "5", "9"}}
	optional := map[string][]string{
		"department": someDepartments, "team": someTeams, "time_spent": {"", "1", "4"}, "staff id": {"E1", "E2", "E7", "E8"},
		"submitted_at": {"2027-01-15 09:00", "2027-01-15 10:00"},
	}
	headers := []string{"name", "score"}
	for _, header := range []string{"department", "team", "time_spent", "staff id", "submitted_at"} {
		if g.random.IntN(2) == 0 {
			headers, columns[header] = append(headers, header), optional[header]
		}
	}
	if g.game.Parts.IsSet() {
		headers, columns["part"] = append(headers, "part"), g.parts
	}
	file := bytes.NewBufferString(strings.Join(headers, ",") + "\n")
	for range 1 + g.random.IntN(6) {
		cells := make([]string, len(headers))
		for i, header := range headers {
			cells[i] = oneOf(g, columns[header]...)
			if header == "staff id" && g.game.IdentifyBy == backend.ByID { // where a name may be an id too
				cells[i] = fmt.Sprint("E", slices.Index(someNames, cells[0]))
			}
		}
		fmt.Fprintln(file, strings.Join(cells, ","))
	}
	return file.Bytes()
}

func (g *randomGame) send(file []byte, mode organiser.Mode) (organiser.ImportReport, error) {
	results, err := sheets.ReadScores(file, g.game.Rules, sheets.Choices{})
	if err != nil {
		return organiser.ImportReport{}, err
	}
	report, err := g.Organiser.Import(g.t.Context(), backend.QuizID, results, organiser.ImportOptions{Mode: mode, Digest: string(file)})
	g.tell("import", mode, report.Counts, err, "\n"+textOf(file))
	return report, err
}

func textOf(file []byte) string {
	if bytes.HasPrefix(file, []byte("PK")) {
		return "a workbook"
	}
	return string(file)
}

// state is all that can be seen of the game: its boards, its tables of groups, its list of departments, and whom
// each name stands for. It also checks the ranks against the log.
func (g *randomGame) state() []string {
	ctx := g.t.Context()
	head, err := g.Followers.Head(ctx, backend.QuizID)
	require.NoError(g.t, err)
	state := []string{fmt.Sprint(head.Game.Departments)}
	for _, dimension := range []calendar.Dimension{calendar.AllTime, calendar.Daily} {
		view := boards.View{GameID: backend.QuizID, Dimension: dimension}
		table, err := g.Boards.Table(ctx, view, boards.Page{Size: 100})
		require.NoError(g.t, err)
		export, err := g.Organiser.Export(ctx, view)
		require.NoError(g.t, err)
		var ranked, logged []string
		for _, row := range table.Entries {
			ranked = append(ranked, describeRow(row))
		}
		for row, err := range export.Standings {
			require.NoError(g.t, err)
			logged = append(logged, describeRow(row))
		}
		require.Equal(g.t, logged, ranked, "the ranks are the fold of the log")
		state = append(state, ranked...)
	}
	register, err := g.Followers.People(ctx, head)
	require.NoError(g.t, err)
	if g.game.IdentifyBy != backend.ByName {
		return state
	}
	members := slices.SortedFunc(register.All(), func(a, b people.Member) int { return cmp.Compare(a.UserID, b.UserID) })
	for _, member := range members {
		state = append(state, fmt.Sprintln("member", member.UserID, ranking.Comparable(member.Name), member.Groups, member.MergedInto))
	}
	return state
}

func describeRow(row ranking.Row) string {
	return fmt.Sprintln(row.Rank, row.UserID, row.Name, row.Groups, row.Score, row.TimeSpent, row.SubmittedAt, row.Parts)
}

func eachRandomGame(t *testing.T, check func(*randomGame)) {
	t.Parallel()
	for seed := range uint64(randomGames) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			g := newRandomGame(t, seed)
			for range g.random.IntN(20) {
				g.act()
			}
			check(g)
		})
	}
}

func TestReplacingATableWithItsExportChangesNothing(t *testing.T) {
	eachRandomGame(t, func(g *randomGame) {
		before := g.state()
		if len(g.Top(boards.View{})) == 0 {
			return // an empty sheet is refused
		}
		for _, format := range []sheets.Format{sheets.CSV, sheets.XLSX, sheets.JSON} {
			for _, mode := range []organiser.Mode{organiser.Replace, ""} {
				report, err := g.send(g.export(0, format), mode)
				require.NoError(g.t, err, format)
				require.False(g.t, report.HasChanges, "%s %s: %+v", format, mode, report.Changes)
				require.Empty(g.t, report.Counts, format)
			}
		}
		require.Equal(g.t, before, g.state())
	})
}

func TestAnImportAndItsUndoChangeNothing(t *testing.T) {
	eachRandomGame(t, func(g *randomGame) {
		file, mode := g.anySheet(), g.anyMode()
		before := g.state()
		first, err := g.send(file, mode)
		if err != nil || !first.HasChanges {
			require.Equal(g.t, before, g.state())
			return
		}
		after := g.state()
		for range 2 {
			require.NoError(g.t, g.Organiser.UndoImport(g.t.Context(), first.ID))
			require.Equal(g.t, before, g.state())
		}
		second, err := g.send(file, mode)
		require.NoError(g.t, err)
		require.Equal(g.t, first.Changes, second.Changes)
		require.NotEqual(g.t, first.ID, second.ID)
		require.Equal(g.t, after, g.state(), "the same file can be imported again")
	})
}

func TestThePreviewIsWhatTheTableBecomes(t *testing.T) {
	eachRandomGame(t, func(g *randomGame) {
		file, mode := g.anySheet(), g.anyMode()
		table := func() map[string]string {
			export, err := g.Organiser.Export(g.t.Context(), boards.View{GameID: backend.QuizID})
			require.NoError(g.t, err)
			rows := map[string]string{}
			for row := range export.Standings {
				rows[row.UserID] = fmt.Sprintln(row.Name, row.Groups, row.Score, row.TimeSpent)
			}
			return rows
		}
		want := table()
		report, err := g.send(file, mode)
		hidden, _ := g.Organiser.Hidden(g.t.Context(), backend.QuizID)
		for _, change := range report.Changes {
			delete(want, change.UserID)
			if change.Score != nil && !slices.ContainsFunc(hidden, func(p organiser.HiddenPlayer) bool { return p.UserID == change.UserID }) {
				want[change.UserID] = fmt.Sprintln(change.Name, change.Groups, *change.Score, change.TimeSpent)
			}
		}
		require.Equal(g.t, want, table())
		if err == nil {
			again, err := g.send(file, mode)
			require.NoError(g.t, err)
			require.False(g.t, again.HasChanges, "a repeat: %+v", again.Changes)
			require.Equal(g.t, report.HasChanges || report.AlreadyImported, again.AlreadyImported)
		}
	})
}

func TestAFreezeHoldsBackAllOfAnImport(t *testing.T) {
	eachRandomGame(t, func(g *randomGame) {
		file, mode := g.anySheet(), g.anyMode()
		setFrozen := func(frozen bool) boards.Table {
			_, err := g.Organiser.SetState(g.t.Context(), backend.QuizID, &frozen, nil)
			require.NoError(g.t, err)
			table, err := g.Boards.Table(g.t.Context(), boards.View{GameID: backend.QuizID}, boards.Page{Size: 100})
			require.NoError(g.t, err)
			return table
		}
		before := setFrozen(true)
		_, _ = g.send(file, mode)
		require.Equal(g.t, before.Entries, setFrozen(true).Entries)
		setFrozen(false)
		g.state()
	})
}
