package audit_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/audit"
	"ladder/backend/backendtest"
	"ladder/backend/follower"
	"ladder/backend/ranking"
	"ladder/backend/shards"
	"ladder/backend/store/postgres"
	"ladder/backend/store/redis"
	"ladder/configs"
	"ladder/stages/e2e/stagetest"
)

func TestMain(m *testing.M) { backendtest.Main(m) }

type object = stagetest.Object

const race = "/api/admin/games/race"

// auditorOf returns an auditor of a server's stores, which waits for nothing.
func auditorOf(t *testing.T, s *stagetest.Server) *audit.Auditor {
	db, err := postgres.Connect(t.Context(), s.Settings["postgres.url"])
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	main, err := redis.Dial(s.Redis.URL(), new(backend.Meters))
	require.NoError(t, err)
	t.Cleanup(func() { main.Close() })
	auditor := &audit.Auditor{Log: db, Router: follower.OneHome{Store: main}, Clock: s.Clock.Now, Layout: ranking.Layout{Periods: true}}
	if s.Stage() == "v6" {
		router := shards.NewRouter(db, main, func(url string) (shards.Server, error) { return redis.Dial(url, new(backend.Meters)) })
		t.Cleanup(func() { router.Close() })
		_, err := router.Refresh(t.Context())
		require.NoError(t, err)
		regions := configs.Default().Regions
		auditor.Router, auditor.Layout.Regions = router, ranking.Regions{IDs: regions.IDs, Cold: regions.Cold}
	}
	return auditor
}

// registerRace adds a game with periods and two partitions.
func registerRace(c *stagetest.Client) {
	c.Admin().Post("/api/admin/leaderboards", object{
		"game_id": "race", "game_name": "Race", "score_type": "cumulative", "partitions": 2,
		"dimensions": []string{"daily", "weekly", "monthly", "alltime"},
	}).Is(http.StatusCreated)
}

func runner(i int) string { return fmt.Sprint("runner-", i) }

// run submits a score to the race, and returns its id.
func run(c *stagetest.Client, userID string, score int) string {
	return c.Admin().Post("/api/games/race/scores?wait=true", object{"user_id": userID, "score": score}).OK().Text("id")
}

func moveTo(c *stagetest.Client, userID, region string) {
	c.Admin().Put("/api/users/"+userID, object{"region_id": region}).OK()
}
