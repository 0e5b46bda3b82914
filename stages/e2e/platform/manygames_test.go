package platform_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/ranking"
	"ladder/backend/store/postgres"
	"ladder/stages/e2e/stagetest"
)

const (
	batchRegistry = registry + "/batch"
	annsStandings = "/api/users/ann/standings"
)

func level(id string, fields ...object) object {
	return merged(object{"game_id": id, "game_name": "The " + id}, merged(fields...))
}

func levels(count int) []object {
	games := make([]object, count)
	for i := range games {
		games[i] = level(fmt.Sprintf("g%04d", i))
	}
	return games
}

func registerAll(c *client, games ...object) *stagetest.Reply {
	return c.Admin().Post(batchRegistry, object{"games": games})
}

func gameIDs(c *client) []string { return c.Get("/api/games").OK().List("games", "game_id") }

// eachLog runs a test on a journal with one Redis, and on a shared database with shards.
func eachLog(t *testing.T, test func(t *testing.T, s *server)) {
	t.Parallel()
	for _, stage := range []string{"v4", "v6"} {
		t.Run(stage, func(t *testing.T) {
			t.Parallel()
			test(t, stagetest.Start(t, stage))
		})
	}
}

func TestGamesAreRegisteredAllOrNone(t *testing.T) {
	eachLog(t, func(t *testing.T, s *server) {
		for _, refused := range []struct {
			item        object
			status      int
			code, field string
		}{
			{level("B"), 400, "invalid_value", "games[1].game_id"},
			{level("a"), 400, "invalid_value", "games[1].game_id"},
			{level("b", object{"order": "up"}), 400, "invalid_value", "games[1].order"},
			{level("b", object{"decimals": "two"}), 400, "invalid_value", "games[1].decimals"},
			{level("b", object{"colour": "red"}), 400, "unknown_field", "games[1].colour"},
			{object{"game_id": "b"}, 400, "required", "games[1].game_name"},
			{nil, 400, "invalid_json", "games[1]"},
			{level("quiz"), 409, "game_exists", "games[1].game_id"},
		} {
			registerAll(s.Client, level("a"), refused.item).Fails(refused.status, refused.code).
				Has(`{"error": {"field": %[1]q, "rows": [{"field": %[1]q}]}}`, refused.field)
		}
		registerAll(s.Client).Fails(400, "required")
		registerAll(s.Client, levels(1001)...).Fails(400, "too_many")
		assert.Equal(t, []string{"quiz"}, column(t, databaseOf(t, s), "SELECT game_id FROM leaderboard_registry"))

		both := []object{level("b", object{"order": "asc"}), level("a")}
		registerAll(s.Client, both...).Is(201).Has(`{"games": [{"game_id": "b", "order": "asc"}, {"game_id": "a", "order": "desc"}]}`)
		registerAll(s.Client, both...).Fails(409, "game_exists").
			Has(`{"error": {"rows": [{"field": "games[0].game_id"}, {"field": "games[1].game_id"}]}}`)
		s.Admin().Post(registry, level("a")).Fails(409, "game_exists").Has(`{"error": {"field": "game_id"}}`)

		b := game{s.Client, "b"}
		b.play("ann", 7)
		rebuild(t, s)
		b.awaitRanks(t, "", "1 ann 7")
		assert.ElementsMatch(t, []string{"quiz", "a", "b"}, gameIDs(s.Client))
	})
}

func TestOneOfTwoInstancesRegistersTheSameGames(t *testing.T) {
	t.Parallel()
	first := stagetest.Start(t, "v5")
	instances := []*server{first, first.Sibling()}
	batches := [][]object{levels(50), levels(50)}
	slices.Reverse(batches[1])
	statuses := make([]int, len(instances))
	var requests sync.WaitGroup
	for i, instance := range instances {
		requests.Go(func() { statuses[i] = registerAll(instance.Client, batches[i]...).Status })
	}
	requests.Wait()
	assert.ElementsMatch(t, []int{http.StatusCreated, http.StatusConflict}, statuses)
	for _, instance := range instances {
		backendtest.Until(t, "the instance reads every game", func() bool {
			return len(instance.Get(annsStandings+"?prefix=g").OK().List("games", "game_id")) == 50
		})
	}
}

// The database may commit a batch although the instance never hears so.
func TestGamesWhoseCommitWentUnansweredAreFoundByTheRepeat(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v4")
	store, err := postgres.Connect(t.Context(), s.Settings["postgres.url"])
	require.NoError(t, err)
	defer store.Close()
	_, err = store.CreateAll(t.Context(), []backend.Record{
		ranking.FirstRecord(ranking.NewGame("a", "UTC", s.Clock.Now())),
		ranking.FirstRecord(ranking.NewGame("b", "UTC", s.Clock.Now())),
	})
	require.NoError(t, err)
	registerAll(s.Client, level("a"), level("b")).Fails(409, "game_exists").Has(`{"error": {"rows": [{}, {}]}}`)
	game{s.Client, "b"}.play("ann", 1).Has(`{"rank": 1}`)
}

func TestAPlayersStandingsInManyGames(t *testing.T) {
	eachLog(t, func(t *testing.T, s *server) {
		registerAll(s.Client, level("l-1"), level("l-2", object{"dimensions": []string{"monthly"}}), level("l-3"), level("other")).Is(201)
		one, two := game{s.Client, "l-1"}, game{s.Client, "l-2"}
		one.play("ann", 10)
		one.play("bo", 20)
		two.play("ann", 5)
		s.Get(annsStandings + "?prefix=l-").OK().Has(`{"user_id": "ann", "failed": [], "games": [
			{"game_id": "l-1", "standing": {"rank": 2, "score": 10, "total": 2, "dimension": "alltime"}},
			{"game_id": "l-2", "standing": {"rank": 1}}, {"game_id": "l-3", "standing": null}]}`)
		assert.ElementsMatch(t, gameIDs(s.Client), s.Get(annsStandings).OK().List("games", "game_id"))
		s.Get(annsStandings + "?prefix=none").OK().Has(`{"games": [], "failed": []}`)
		s.Get(annsStandings + "?game=l-2&game=gone&game=l-1&game=l-2").OK().Has(`{
			"games": [{"game_id": "l-2"}, {"game_id": "l-1"}], "failed": [{"game_id": "gone", "error": {"code": "unknown_game"}}]}`)

		s.Clock.Advance(day)
		s.Get(annsStandings + "?game=l-1&dimension=daily").OK().Has(`{"games": [{"standing": null}]}`)
		s.Get(annsStandings + "?game=l-1&game=l-2&dimension=daily&date=2027-01-15").OK().Has(`{
			"games": [{"game_id": "l-1", "standing": {"rank": 2, "period": "2027-01-15"}}],
			"failed": [{"game_id": "l-2", "error": {"code": "invalid_value", "field": "dimension"}}]}`)

		one.freeze(true)
		one.play("ann", 30)
		two.hide("ann", true)
		for _, reader := range []*client{s.Client, s.Admin()} {
			reader.Get(annsStandings + "?game=l-1&game=l-2").OK().Has(`{"games": [{"standing": {"rank": 2, "score": 10}}, {"standing": null}]}`)
		}

		for query, code := range map[string]string{
			"game=l-1&prefix=l": "invalid_value", "prefix=L": "invalid_value", "dimension=hourly": "invalid_value",
			"dimension=daily&date=soon": "invalid_value", "date=2027-01-15": "required", strings.Repeat("game=l-1&", 1001): "too_many",
		} {
			s.Get(annsStandings+"?"+query).Fails(400, code)
		}
		s.Get(annsStandings+"?game=l-1&game=%00").Fails(404, "unknown_game")
	})
}

func TestAThousandGamesAreTheLimitOfStandings(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v4")
	registerAll(s.Client, levels(1000)...).Is(201)
	s.Get(annsStandings).Fails(400, "too_many") // the quiz is one more
	backendtest.Until(t, "every game answers", func() bool {
		return len(s.Get(annsStandings+"?prefix=g").OK().List("games", "game_id")) == 1000
	})
}

func TestAGameThatCannotAnswerIsNotShownAsUnranked(t *testing.T) {
	t.Parallel()
	proxy := backendtest.NewProxy(t, backendtest.NewRedis(t).URL(), nil)
	s := stagetest.Start(t, "v4", settings{"redis.url": proxy.URL.String()})
	register(s.Client, "race").play("ann", 10)
	proxy.Cut()
	s.Get(annsStandings + "?game=race").OK().Has(`{"games": [], "failed": [{"game_id": "race", "error": {"code": "unavailable"}}]}`)
}
