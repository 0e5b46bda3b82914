package quiz_test

import (
	"fmt"
	"net"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/backend/live/livetest"
	"ladder/stages/e2e/stagetest"
)

// refusal is a pair of commands, between which Redis can be read but takes no writes.
type refusal struct{ begin, end []any }

var fullRedis = refusal{[]any{"CONFIG", "SET", "maxmemory", "1"}, []any{"CONFIG", "SET", "maxmemory", "0"}}

// readOnlyRedis makes it the replica of a port of the test's own, where nobody ever answers.
func readOnlyRedis(t *testing.T) refusal {
	silent, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { silent.Close() })
	return refusal{[]any{"REPLICAOF", "127.0.0.1", silent.Addr().(*net.TCPAddr).Port}, []any{"REPLICAOF", "NO", "ONE"}}
}

func tell(t *testing.T, s *stagetest.Server, command ...any) {
	require.NoError(t, backendtest.DialRedis(t, s.Redis).Do(t.Context(), command...).Err())
}

func awaitStatus(t *testing.T, c *stagetest.Client, path string, status int) {
	t.Helper()
	backendtest.Until(t, fmt.Sprint(path, " answers ", status), func() bool { return c.Get(path).Status == status })
}

func metricsOf(c *stagetest.Client) string { return string(c.Admin().Get("/metrics").OK().Body) }

const (
	coinsBoard = "/api/games/coins/leaderboard"
	coinsScore = "/api/games/coins/scores"
)

func registerCoins(c *stagetest.Client) {
	c.Admin().Post("/api/admin/leaderboards", `{"game_id": "coins", "game_name": "Coins", "score_type": "cumulative"}`).Is(http.StatusCreated)
}

func earn(c *stagetest.Client, userID string, coins int) *stagetest.Reply {
	return c.Admin().Post(coinsScore+"?wait=true", stagetest.Object{"user_id": userID, "score": coins})
}

// The second instance is sent no score, and Redis brings it no hint: only the log can tell it.
func TestABoardThatCannotAdvanceIsRefusedEverywhere(t *testing.T) {
	stagetest.EachStage(t, "v4", func(t *testing.T, stage string) {
		s := stagetest.Start(t, stage)
		registerCoins(s.Client)
		earn(s.Client, "ann", 1).OK()
		instances := []*stagetest.Server{s}
		if stage >= "v5" {
			instances = append(instances, s.Sibling())
		}
		var streams []*livetest.Stream
		for _, instance := range instances {
			streams = append(streams, livetest.Open(t, http.DefaultClient, instance.URL()+coinsBoard+"/live"))
		}
		for round, r := range []refusal{fullRedis, readOnlyRedis(t)} {
			tell(t, s, r.begin...)
			s.Admin().Post(coinsScore, stagetest.Object{"user_id": "bob", "score": 10}).Is(http.StatusAccepted)
			for i, instance := range instances {
				backendtest.Until(t, "the stream is told", func() bool { return streams[i].Next()["type"] == "unavailable" })
				awaitStatus(t, instance.Client, coinsBoard, http.StatusServiceUnavailable)
				for _, path := range []string{coinsBoard + "/me?user_id=ann", coinsBoard + "/live", "/api/admin/games/coins/standings", "/readyz"} {
					instance.Admin().Get(path).Fails(http.StatusServiceUnavailable, "unavailable")
				}
				assert.Contains(t, metricsOf(instance.Client), `ladder_board_up{game="coins"} 0`)
				instance.Board().Ranks() // the quiz lacks nothing
			}

			tell(t, s, r.end...)
			for i, instance := range instances {
				want := []string{fmt.Sprint("1 bob ", 10+10*round), "2 ann 1"}
				streams[i].AwaitRanks(want...)
				instance.Get(coinsBoard).Ranks(want...)
				instance.Get("/readyz").OK()
				assert.Contains(t, metricsOf(instance.Client), `ladder_board_up{game="coins"} 1`)
			}
		}
	})
}

func TestOneGamesTroubleLeavesAnInstanceReady(t *testing.T) {
	stagetest.EachServer(t, "v4", func(t *testing.T, s *stagetest.Server) {
		registerCoins(s.Client)
		earn(s.Client, "ann", 1).OK()
		for _, game := range []struct{ allowed, refused, board string }{
			{"coins", "quiz", "/api/leaderboard"},
			{"quiz", "coins", coinsBoard},
		} {
			tell(t, s, "ACL", "SETUSER", "default", "resetkeys", "~leaderboard:"+game.allowed+":*")
			s.Clock.Advance(time.Second) // past the life of a cached reply
			awaitStatus(t, s.Client, "/api/games/"+game.allowed+"/leaderboard", http.StatusOK)
			s.Get(game.board).Fails(http.StatusServiceUnavailable, "unavailable")
			s.Get("/readyz").OK()
			metrics := metricsOf(s.Client)
			assert.Contains(t, metrics, `ladder_board_up{game="`+game.allowed+`"} 1`)
			assert.Contains(t, metrics, `ladder_board_up{game="`+game.refused+`"} 0`)
		}
	})
}

func TestAnInstanceThatCannotSeeTheLogTrustsOnlyARedisThatTakesWrites(t *testing.T) {
	t.Parallel()
	database := backendtest.NewDatabase(t)
	line := backendtest.NewProxy(t, database, nil)
	s := stagetest.Start(t, "v5", settings{"postgres.url": line.URL.String()})
	s.Settings["postgres.url"] = database
	other := s.Sibling()
	registerCoins(s.Client)
	earn(s.Client, "ann", 1).OK()

	line.Cut()
	earn(other.Client, "bob", 2).OK()
	backendtest.Until(t, "the other's score shows", func() bool { return s.Get(coinsBoard).Text("total") == "2" })
	s.Get("/readyz").OK()

	tell(t, s, fullRedis.begin...)
	other.Admin().Post(coinsScore, stagetest.Object{"user_id": "cai", "score": 3}).Is(http.StatusAccepted)
	awaitStatus(t, s.Client, coinsBoard+"/me?user_id=bob", http.StatusServiceUnavailable)
	tell(t, s, fullRedis.end...)
	backendtest.Until(t, "the board is back", func() bool { return s.Get(coinsBoard).Text("total") == "3" })
}
