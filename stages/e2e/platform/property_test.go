package platform_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/boards"
	"ladder/backend/follower"
	"ladder/backend/httpapi"
	"ladder/backend/intake"
	"ladder/backend/ranking"
	"ladder/backend/store/memory"
	"ladder/backend/store/postgres"
	"ladder/stages/e2e/stagetest"
)

// Each variant plays every combination of score type, order and tie mode, with further fields in each
// game's registration.
var variants = []struct {
	name, stage string
	seed        uint64
	fields      object
}{
	{"journalled", "v4", 1, nil},
	{"shared, with decimals", "v5", 2, object{"decimals": 2}},
	{"partitioned", "v6", 3, merged(unscreened, object{"partitions": 3})},
}

const (
	seasonPlayers = 9
	seasonZone    = "Asia/Shanghai"
)

func TestEveryStoreAgreesWithAPlainModel(t *testing.T) {
	t.Parallel()
	for _, variant := range variants {
		t.Run(variant.name, func(t *testing.T) {
			t.Parallel()
			s := stagetest.Start(t, variant.stage)
			// The next midnight but one ends a day, a week and a month. Half past keeps clear of any expiry.
			s.Clock.Set(moment(t, "2027-01-30T20:30:00+08:00"))
			seasons, memory := startSeasons(t, s, variant.seed, variant.fields), startMemory(t, s)
			for range 3 {
				for _, season := range seasons {
					season.play(9)
					memory.catchUp(season.game)
					season.check("Redis", s.App.Handler)
					season.check("memory", memory.handler)
				}
				s.Clock.Advance(15 * time.Hour)
			}
			rebuild(t, s)
			for _, season := range seasons {
				season.check("a rebuilt Redis", s.App.Handler)
			}
			s.Clock.Advance(70 * day)
			for _, season := range seasons {
				season.check("PostgreSQL", s.App.Handler)
				season.play(6)
				season.check("PostgreSQL, revised", s.App.Handler)
			}
		})
	}
}

// season plays one game at random, on a server and in a model.
type season struct {
	game
	model
	t      *testing.T
	random *rand.Rand
	clock  *backendtest.Clock
	starts time.Time

	partitioned, byDay bool
	decimals           int
}

func startSeasons(t *testing.T, s *server, seed uint64, fields object) (seasons []*season) {
	zone, err := time.LoadLocation(seasonZone)
	require.NoError(t, err)
	banned := map[string]bool{}
	for _, scoreType := range []string{"highest", "latest", "cumulative"} {
		for _, order := range []string{"desc", "asc"} {
			for _, ties := range []string{"earliest", "shared"} {
				rules := object{"score_type": scoreType, "order": order, "ties": ties, "timezone": seasonZone}
				byDay := scoreType == "cumulative" && ties == "shared"
				if byDay {
					rules["parts"] = "days"
				}
				seasons = append(seasons, &season{
					game: register(s.Client, scoreType+"-"+order+"-"+ties, everyDimension, rules, fields),
					model: model{
						scoreType: scoreType, order: order, ties: ties, zone: zone, groupScore: groupScore{By: "average"},
						hidden: map[string]bool{}, banned: banned, mergedInto: map[string]string{}, names: map[string]string{},
						teams: map[string]string{}, publicTeams: map[string]string{},
					},
					t: t, random: rand.New(rand.NewPCG(seed, uint64(len(seasons)))), clock: s.Clock, starts: s.Clock.Now(),
					partitioned: fields["partitions"] != nil, byDay: byDay, decimals: cmp.Or(fields["decimals"], any(0)).(int),
				})
			}
		}
	}
	return seasons
}

func (s *season) anyPlayer() string { return fmt.Sprint("p", s.random.IntN(seasonPlayers)) }

// anyMoment is one of a few, so that many attempts share theirs. The earliest has expired from the start.
func (s *season) anyMoment() time.Time {
	return s.starts.Add(time.Duration(s.random.IntN(5)-2) * day)
}

// check compares each kind of read, on one board of each dimension, with the model.
func (s *season) check(store string, handler http.Handler) {
	for _, dimension := range []string{"daily", "weekly", "monthly", "alltime"} {
		at := s.anyAttempt().at
		period := fmt.Sprintf("?dimension=%s&date=%s", dimension, at.In(s.zone).Format(time.DateOnly))
		s.checkTeams(store, handler, period, s.standings(dimension, at, ""))

		team := pick(s, "", "", s.anyTeam())
		board, user := s.standings(dimension, at, team), s.anyPlayer()
		view := period + "&team=" + team
		offset, size := s.random.IntN(len(board)+1), 1+s.random.IntN(5)
		expect(s, store, handler, "/leaderboard"+view, window(board, 0, len(board)))
		expect(s, store, handler, fmt.Sprintf("/leaderboard%s&offset=%d&top=%d", view, offset, size), window(board, offset, size))

		var own *standing
		if position := slices.IndexFunc(board, func(line standing) bool { return line.UserID == s.owner(user) }); position >= 0 {
			own = &board[position]
			start := max(0, min(position-size/2, len(board)-size))
			expect(s, store, handler, fmt.Sprintf("/leaderboard/around%s&user_id=%s&size=%d", view, user, size), window(board, start, size))
		}
		expect(s, store, handler, "/leaderboard/me"+view+"&user_id="+user, struct{ Dimensions map[string]*standing }{map[string]*standing{dimension: own}})
	}
}

func (s *season) checkTeams(store string, handler http.Handler, period string, board []standing) {
	rows := s.rounded(s.groups(board, func(line standing) string { return line.Team }))
	expect(s, store, handler, "/groups/team"+period, struct{ Entries []groupRow }{rows})
	if len(rows) > 0 {
		row := pick(s, rows...)
		expect(s, store, handler, "/groups/team/"+row.Name+period, row)
	}
}

// rounded gives the groups' scores the decimals that they are shown with.
func (s *season) rounded(rows []groupRow) []groupRow {
	scale := math.Pow10(s.decimals + 2)
	for i := range rows {
		rows[i].Score = math.Round(rows[i].Score*scale) / scale
	}
	return rows
}

func expect[T any](s *season, store string, handler http.Handler, rest string, want T) {
	path := s.path(rest)
	var reply *httptest.ResponseRecorder
	backendtest.Until(s.t, "the board can be read", func() bool {
		reply = httptest.NewRecorder()
		handler.ServeHTTP(reply, httptest.NewRequestWithContext(s.t.Context(), http.MethodGet, path, nil))
		return reply.Code != http.StatusServiceUnavailable
	})
	require.Equal(s.t, http.StatusOK, reply.Code, "%s from %s: %s", path, store, reply.Body)
	var got T
	require.NoError(s.t, json.Unmarshal(reply.Body.Bytes(), &got))
	require.Equal(s.t, want, got, "%s from %s", path, store)
}

// memoryRanks follows a server's log with ranks of its own, in memory.
type memoryRanks struct {
	t       *testing.T
	intake  *intake.Service
	handler http.Handler
}

func startMemory(t *testing.T, s *server) *memoryRanks {
	log, err := postgres.Connect(t.Context(), s.Settings["postgres.url"])
	require.NoError(t, err)
	t.Cleanup(func() { log.Close() })
	meters := new(backend.Meters)
	followers := follower.New(follower.Options{
		Log: log, Router: follower.OneHome{Store: memory.New()}, Layout: ranking.Layout{Periods: true}, Clock: s.Clock.Now, Meters: meters,
	})
	t.Cleanup(func() { followers.Close() })
	reads := boards.New(boards.Options{
		Log: log, Followers: followers, Clock: s.Clock.Now, Archive: &postgres.Archive{Store: log, Clock: s.Clock.Now},
		Scratch: func() backend.Ranks { return memory.New() },
	})
	handler := httpapi.New(httpapi.Options{
		Meters:       meters,
		Clock:        s.Clock.Now,
		Capabilities: httpapi.Services{Names: []backend.Capability{backend.CanScore, backend.CanHostGames}, Followers: followers, Boards: reads},
	})
	return &memoryRanks{t, intake.New(intake.Options{Log: log, Followers: followers, Clock: s.Clock.Now, Meters: meters}), handler}
}

func (m *memoryRanks) catchUp(g game) {
	g.Admin().Get(g.adminPath("/changes")).OK() // reading the log empties the journal, if there is one
	_, err := m.intake.Commit(m.t.Context(), g.id, func(*backend.Batch) error { return nil })
	require.NoError(m.t, err)
}
