package platform_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

const feedPath = "/api/admin/events"

var onlyDaily = object{"dimensions": []string{"daily"}}

// feed reads events by cursor, as a game's server does.
type feed struct {
	t      *testing.T
	client *client
	cursor string
}

// read returns the next page, each event written "GAME TYPE ROUND PERIOD REVISION TOTAL LEADER".
func (f *feed) read(limit int) (events []string, page *stagetest.Reply) {
	page = f.client.Admin().Get(fmt.Sprint(feedPath, "?limit=", limit, "&after=", f.cursor)).OK()
	f.cursor = page.Text("next")
	return page.List("events", "game_id", "type", "round", "period", "revision", "total", "entries.0.name"), page
}

// expect waits for exactly these events, and returns the page that had the last.
func (f *feed) expect(want ...string) (page *stagetest.Reply) {
	f.t.Helper()
	var got []string
	backendtest.Until(f.t, "there are events "+strings.Join(want, ", "), func() bool {
		var events []string
		events, page = f.read(100)
		got = append(got, events...)
		return len(got) >= len(want)
	})
	require.Equal(f.t, want, got)
	return page
}

// awaitFinal returns a board once it is final. It fails if that is at another revision.
func (g game) awaitFinal(t *testing.T, query string, revision int) (board *stagetest.Reply) {
	t.Helper()
	backendtest.Until(t, "the board is final", func() bool {
		board = g.read(fmt.Sprint(query, "&_=", time.Now().UnixNano())).OK() // a cached reply never ages on the test's clock
		return board.Text("final") == "true"
	})
	return board.Has(`{"revision": %d}`, revision)
}

func TestAFinalPeriodNeverChangesInSilence(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		const friday = "?dimension=daily&date=2027-01-15"
		events, g := &feed{t: t, client: s.Client}, register(s.Client, "cup", onlyDaily)
		winning := g.play("A", 30).Text("id")
		g.play("B", 20)
		worse := g.play("B", 10).Text("id")
		g.read(friday).Has(`{"final": false, "revision": 0}`)

		s.Clock.Advance(day)
		events.expect("cup period.final 1 2027-01-15 1 2 A").Has(`{"events": [{"dimension": "daily", "entries": [{"rank": 1, "score": 30}, {"rank": 2}]}]}`)
		g.awaitFinal(t, friday, 1)
		g.awaitFinal(t, "?dimension=daily&date=2027-01-14", 0).Ranks() // nobody played, and so nobody is told

		// None of these changes Friday's table.
		g.play("C", 99)
		s.SetVoided(worse, true)
		enrol(s.Client, "A", "Ann")
		g.awaitFinal(t, friday, 1)

		s.SetVoided(winning, true)
		g.awaitFinal(t, friday, 2).Ranks("1 B 20")
		events.expect("cup results.revised 1 2027-01-15 2 1 B")

		s.Clock.Advance(3 * day) // Friday is now in the archive alone
		events.expect("cup period.final 1 2027-01-16 1 1 C")
		g.play("D", 25, object{"submitted_at": "2027-01-15T05:00:00Z"})
		events.expect("cup results.revised 1 2027-01-15 3 2 D")

		s.Admin().Delete(userPath("D")).OK()
		g.awaitFinal(t, friday, 4).Ranks("1 B 20")
		events.expect("cup results.revised 1 2027-01-15 4 1 B")
		assert.NotContains(t, string(s.Admin().Get(feedPath).OK().Body), `"D"`, "the erasure has reached the earlier event")

		// Whatever is derived from the log may be lost, and no event is repeated.
		_, err := databaseOf(t, s).Exec(t.Context(), "DELETE FROM period_cursors")
		require.NoError(t, err)
		rebuild(t, s)
		g.awaitFinal(t, friday, 4)
		events.expect()
	})
}

func TestAFreezeHoldsBackTheResultsToo(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		events, g := &feed{t: t, client: s.Client}, register(s.Client, "cup", onlyDaily)
		g.play("A", 1)
		g.freeze(true)
		g.play("B", 2)
		s.Admin().Put(g.adminPath("/state"), object{"closed": true}).OK()
		register(s.Client, "other", onlyDaily).play("C", 3)
		s.Clock.Advance(day)
		events.expect("other period.final 1 2027-01-15 1 1 C")
		g.read("").Ranks("1 A 1").Has(`{"final": false}`)
		g.read("?dimension=daily&date=2027-01-15").Ranks("1 A 1").Has(`{"final": false}`)

		g.freeze(false)
		events.expect("cup period.final 1 2027-01-15 1 2 B", "cup round.final 1 - 1 2 B")
	})
}

func TestAPeriodThatANewRoundCutsInTwoIsFinalOnce(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		events, g := &feed{t: t, client: s.Client}, register(s.Client, "cup", onlyDaily)
		g.play("rehearsal", 9)
		s.Admin().Post(g.adminPath("/reset"), nil).OK()
		events.expect("cup round.final 1 - 1 1 rehearsal")
		g.play("A", 1)
		s.Clock.Advance(day)
		g.awaitFinal(t, "?dimension=daily&date=2027-01-15", 1)
		events.expect("cup period.final 2 2027-01-15 1 1 A")
		g.read("?dimension=daily&date=2027-01-15&round=1").Ranks("1 rehearsal 9").Has(`{"final": false}`)
	})
}

func TestGroupsAreFinalOnlyOnceTheirMembersCannotMove(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v5")
	events, g := &feed{t: t, client: s.Client}, register(s.Client, "cup", onlyDaily)
	s.Admin().Put(g.adminPath("/state"), object{"closed": true}).OK()
	g.read("").Has(`{"final": false, "finalising": true}`) // closed before anyone has played, so nothing is announced
	s.Admin().Put(g.adminPath("/state"), object{"closed": false}).OK()
	g.play("A", 1, object{"team": "Owls"})
	s.Clock.Advance(day)
	events.expect("cup period.final 1 2027-01-15 1 1 A")
	const friday = "dimension=daily&date=2027-01-15"
	s.Get(g.path("/groups/team?" + friday)).Ranks("1 Owls 1").Has(`{"final": false, "finalising": false}`)
	g.read("?team=Owls&" + friday).Ranks("1 A 1").Has(`{"final": false}`)

	s.Admin().Post(g.adminPath("/reset"), nil).OK()
	events.expect("cup round.final 1 - 1 1 A")
	g.play("A", 1, object{"team": "Foxes"})
	g.awaitFinal(t, "?round=1&team=Owls&"+friday, 1).Ranks("1 A 1")
}

func TestAnImportOfHistoryIsOneEvent(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		events, g := &feed{t: t, client: s.Client}, register(s.Client, "cup", onlyDaily)
		g.play("A", 1)
		s.Clock.Advance(day)
		events.expect("cup period.final 1 2027-01-15 1 1 A")

		sheet := []byte("user_id,score,submitted_at\n")
		for ago := range 30 {
			sheet = fmt.Appendf(sheet, "B,%d,%s\n", 2+ago, backendtest.Epoch.AddDate(0, 0, -ago).Format(time.RFC3339))
		}
		imported := s.Admin().Post(g.adminPath("/import"), sheet).OK().Text("id")
		periods := events.expect("cup results.revised 1 - 0 0 -").List("events.0.periods", "period", "revision")
		assert.Equal(t, []string{"2027-01-14 1", "2027-01-15 2"}, periods[28:])
		g.awaitFinal(t, "?dimension=daily&date=2027-01-15", 2).Ranks("1 B 2", "2 A 1")

		s.Admin().Delete("/api/admin/imports/" + imported).OK()
		assert.Len(t, events.expect("cup results.revised 1 - 0 0 -").List("events.0.periods"), 30)

		s.Admin().Post(g.adminPath("/import"), "user_id,score,submitted_at\nB,1,2020-02-02\n").OK()
		events.expect("cup results.revised 1 - 0 0 -").Has(`{"events": [{"periods": [{"period": "2020-02-02", "revision": 1}]}]}`)
		s.Admin().Post(g.adminPath("/import"), "user_id,score,submitted_at\nC,2,2020-02-02\n").OK()
		events.expect("cup results.revised 1 2020-02-02 2 2 C")
	})
}

func TestARoundIsFinalOnceClosedOrReplacedAndTheFeedFollowsTheStage(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	s.Configure(object{"dimensions": []string{}, "closes_at": backendtest.Epoch.Add(time.Hour)})
	events := &feed{t: t, client: s.Client}
	ann := s.Play("Ann", 90, 10).Text("id")
	s.Play("Bo", 80, 10)
	s.Board().Has(`{"final": false, "revision": 0}`)
	s.Clock.Advance(time.Hour)
	events.expect("quiz round.final 1 - 1 2 Ann")

	s.Flip("v3")
	s.SetVoided(ann, true)
	events.expect("quiz results.revised 1 - 2 1 Bo")
	s.Configure(object{"closes_at": nil})
	s.Board().Has(`{"final": false}`)
	s.Play("Cy", 85, 10)
	s.Admin().Post(stagetest.QuizAdmin+"/reset", nil).OK()
	events.expect("quiz results.revised 1 - 3 2 Cy")

	s.Flip("v5")
	other := register(s.Client, "other")
	s.Admin().Post(other.adminPath("/reset"), nil).OK()
	events.expect("other round.final 1 - 1 0 -")
	s.Admin().Post(other.adminPath("/reset"), nil).OK()
	other.awaitFinal(t, "?round=2", 1) // whose event is not read before the move

	s.Flip("v2")
	s.Play("Di", 70, 10)
	s.SetState("closed", true)
	events.expect("quiz round.final 2 - 1 1 Di")
	s.Admin().Post(stagetest.QuizAdmin+"/reset", nil).OK() // which changes no table
	backendtest.Until(t, "round 2 is final", func() bool {
		return s.Get(fmt.Sprint("/api/leaderboard?round=2&_=", time.Now().UnixNano())).Text("revision") == "1"
	})
	s.Get("/api/leaderboard?round=1").Ranks("1 Cy 85", "2 Bo 80").Has(`{"departments": [{"members": 2}]}`)
	s.Get("/api/leaderboard/me?round=1&name=Bo&department=" + stagetest.Tech).Has(`{"rank": 2, "department_rank": 2}`)

	s.Flip("v5")
	events.client = s.Sibling().Client
	events.expect("other round.final 2 - 1 0 -")
	all, _ := (&feed{client: s.Client}).read(100)
	assert.Len(t, all, 6)
	s.Admin().Get(feedPath+"?after=7").Fails(400, "invalid_value")
}

func TestEachPeriodIsFinalExactlyOnceThoughInstancesAreKilledAtTheBoundary(t *testing.T) {
	t.Parallel()
	const games = 30
	first := stagetest.Launch(t, "v5")
	instances := []*stagetest.Process{first, first.Sibling().Launch()}
	// The program has the real clock, so the boundary is soon. Scores are dated, and count however long set-up takes.
	ends := time.Now().Add(2 * time.Second)
	var want []string
	for i := range games {
		g := register(instances[i%2].Client, fmt.Sprint("g", i), object{"dimensions": []string{}}, seasonOf(ends.Add(-time.Hour).Format(time.RFC3339), "1h"))
		g.play("A", i, object{"submitted_at": ends.Add(-time.Minute)})
		want = append(want, g.id+" period.final 1 1 1 1 A")
	}

	// A reader has its instance check the game at once, so that each kill falls among appends.
	events, killed := &feed{t: t, client: first.Client}, 0
	var got []string
	backendtest.Until(t, "every period is final", func() bool {
		victim := instances[killed%2]
		if killed < 3 && time.Now().After(ends) {
			for i := killed * games / 3; i < games; i++ {
				for _, instance := range instances {
					go instance.Try("GET", fmt.Sprintf("/api/games/g%d/leaderboard?dimension=season&period=1", i), nil) //nolint:errcheck // many are cut off
				}
			}
			victim.Get(fmt.Sprintf("/api/games/g%d/leaderboard?dimension=season&period=1", killed*games/3))
			victim.Restart()
			killed++
		}
		events.client = victim.Client
		page, _ := events.read(7)
		got = append(got, page...)
		return len(got) >= games && killed == 3
	})
	for i := range games {
		game{instances[i%2].Client, fmt.Sprint("g", i)}.awaitFinal(t, "?dimension=season&period=1", 1)
	}
	rest, _ := events.read(100)
	assert.ElementsMatch(t, want, slices.Concat(got, rest))
}
