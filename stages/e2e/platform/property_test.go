package platform_test

import (
	"encoding/json"
	"fmt"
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
					season.play(6)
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
				season.play(4)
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
}

func startSeasons(t *testing.T, s *server, seed uint64, fields object) (seasons []*season) {
	zone, err := time.LoadLocation(seasonZone)
	require.NoError(t, err)
	for _, scoreType := range []string{"highest", "latest", "cumulative"} {
		for _, order := range []string{"desc", "asc"} {
			for _, ties := range []string{"earliest", "shared"} {
				rules := object{"score_type": scoreType, "order": order, "ties": ties, "timezone": seasonZone}
				seasons = append(seasons, &season{
					register(s.Client, scoreType+"-"+order+"-"+ties, everyDimension, rules, fields),
					model{scoreType: scoreType, order: order, ties: ties, zone: zone, hidden: map[string]bool{}},
					t, rand.New(rand.NewPCG(seed, uint64(len(seasons)))), s.Clock, s.Clock.Now(),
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

func (s *season) play(steps int) {
	s.submit(8)
	for range steps {
		switch chosen := &s.attempts[s.random.IntN(len(s.attempts))]; s.random.IntN(5) {
		case 0, 1:
			chosen.voided = !chosen.voided
			s.SetVoided(chosen.id, chosen.voided)
		case 2:
			s.hidden[chosen.user] = !s.hidden[chosen.user]
			s.hide(chosen.user, s.hidden[chosen.user])
		default:
			s.submit(1 + s.random.IntN(6))
		}
	}
}

// submit draws from narrow ranges, so that ties are common.
func (s *season) submit(count int) {
	first, bodies := len(s.attempts), make([]object, count)
	for i := range bodies {
		a := attempt{user: s.anyPlayer(), score: s.random.IntN(4) - 1, seconds: s.random.IntN(3), at: s.clock.Now(), number: first + i}
		bodies[i] = object{"user_id": a.user, "score": a.score}
		if a.seconds > 0 {
			bodies[i]["time_spent"] = a.seconds
		}
		if past := s.anyMoment(); past.Before(a.at) && s.random.IntN(3) > 0 {
			a.at, bodies[i]["submitted_at"] = past, past
		}
		s.attempts = append(s.attempts, a)
	}
	for i, id := range s.batch(bodies...).OK().List("receipts", "id") {
		s.attempts[first+i].id = id
	}
}

// check compares each kind of read, on one board of each dimension, with the model.
func (s *season) check(store string, handler http.Handler) {
	for _, dimension := range []string{"daily", "weekly", "monthly", "alltime"} {
		at := s.attempts[s.random.IntN(len(s.attempts))].at
		board, user := s.standings(dimension, at), s.anyPlayer()
		view := fmt.Sprintf("?dimension=%s&date=%s", dimension, at.In(s.zone).Format(time.DateOnly))
		offset, size := s.random.IntN(len(board)+1), 1+s.random.IntN(5)
		expect(s, store, handler, view, window(board, 0, len(board)))
		expect(s, store, handler, fmt.Sprintf("%s&offset=%d&top=%d", view, offset, size), window(board, offset, size))

		var own *standing
		if position := slices.IndexFunc(board, func(line standing) bool { return line.UserID == user }); position >= 0 {
			own = &board[position]
			start := max(0, min(position-size/2, len(board)-size))
			expect(s, store, handler, fmt.Sprintf("/around%s&user_id=%s&size=%d", view, user, size), window(board, start, size))
		}
		expect(s, store, handler, "/me"+view+"&user_id="+user, struct{ Dimensions map[string]*standing }{map[string]*standing{dimension: own}})
	}
}

func expect[T any](s *season, store string, handler http.Handler, rest string, want T) {
	path := s.path("/leaderboard" + rest)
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
	})
	handler := httpapi.New(httpapi.Options{
		Meters:       meters,
		Clock:        s.Clock.Now,
		Capabilities: httpapi.Services{Names: []backend.Capability{backend.CanHostGames}, Followers: followers, Boards: reads},
	})
	return &memoryRanks{t, intake.New(intake.Options{Log: log, Followers: followers, Clock: s.Clock.Now, Meters: meters}), handler}
}

func (m *memoryRanks) catchUp(g game) {
	g.Admin().Get(g.adminPath("/changes")).OK() // reading the log empties the journal, if there is one
	_, err := m.intake.Commit(m.t.Context(), g.id, func(*backend.Batch) error { return nil })
	require.NoError(m.t, err)
}
