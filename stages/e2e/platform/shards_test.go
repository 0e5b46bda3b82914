package platform_test

import (
	"bufio"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/shards"
	"ladder/backend/store/local"
	"ladder/backend/store/postgres"
	"ladder/stages/e2e/stagetest"
)

const (
	shardsPath = "/api/admin/shards"
	movesPath  = shardsPath + "/moves"
)

var adding = merged(unscreened, object{"score_type": "cumulative"})

// placesOf names the shards that each game is on, such as "s1" or "s1s2".
func placesOf(c *client) map[string]string {
	var report shards.Report
	c.Admin().Get(shardsPath).OK().Into(&report)
	places := map[string]string{}
	for _, shard := range report.Shards {
		for _, gameID := range shard.Games {
			places[gameID] += shard.ID
		}
	}
	return places
}

func rearrange(t *testing.T, c *client, request object) {
	t.Helper()
	require.Contains(t, string(c.Admin().Post(movesPath, request).OK().Body), `"done"`)
}

func (g game) moveTo(t *testing.T, shard string) {
	t.Helper()
	rearrange(t, g.client, object{"operation": "move", "game_id": g.id, "shard_id": shard})
}

func (g game) keysOn(t *testing.T, redis *local.Service) []string {
	return backendtest.DialRedis(t, redis).Keys(t.Context(), "leaderboard:"+g.id+":*").Val()
}

// shardsCommand runs `ladder shards` against a server, and returns what it prints.
func shardsCommand(t *testing.T, s *server, args ...string) string {
	t.Helper()
	outcome := s.Run(slices.Concat([]string{"shards", "--url", s.URL()}, args)...)
	require.Zero(t, outcome.Status, outcome.Stderr)
	return outcome.Stdout
}

// traffic adds points in some games, through each instance in turn, and reads each total back through
// the next. Any other answer than the right one ends it.
type traffic struct {
	t       *testing.T
	games   []game
	players errgroup.Group
	rounds  [3]atomic.Int64 // in each of which a player has scored once in every game
	stopped atomic.Bool
}

func startTraffic(t *testing.T, games []game, instances ...*server) *traffic {
	load := &traffic{t: t, games: games}
	for player := range load.rounds {
		load.players.Go(func() error {
			defer load.stopped.Store(true)
			for round := 1; !load.stopped.Load(); round++ {
				for _, g := range games {
					writer, reader := instances[(round+player)%len(instances)], instances[(round+player+1)%len(instances)]
					if err := addPoint(g.via(writer.Admin()), g.via(reader.Client), fmt.Sprint("busy", player), round); err != nil {
						return err
					}
				}
				load.rounds[player].Add(1)
			}
			return nil
		})
	}
	t.Cleanup(func() { _ = load.stop() })
	return load
}

func addPoint(writer, reader game, userID string, total int) error {
	reply, err := writer.Try(http.MethodPost, writer.path("/scores?wait=true"), object{"user_id": userID, "score": 1})
	if err == nil && reply.Status == http.StatusOK {
		reply, err = reader.Try(http.MethodGet, reader.path("/leaderboard/me?dimension=alltime&user_id="+userID), nil)
	}
	if err == nil && !strings.Contains(string(reply.Body), fmt.Sprintf(`"score":%d,`, total)) {
		return fmt.Errorf("with a total of %d, %s", total, reply)
	}
	return err
}

func (l *traffic) stop() error {
	l.stopped.Store(true)
	return l.players.Wait()
}

// awaitRound returns once every game has been played since the call.
func (l *traffic) awaitRound() {
	goal := l.rounds[0].Load() + 2
	backendtest.Until(l.t, "every game is played", func() bool { return l.stopped.Load() || l.rounds[0].Load() >= goal })
}

func TestAThirdShardJoinsUnderLoad(t *testing.T) {
	t.Parallel()
	d := newSharded(t, 2)
	a := d.start()
	b := a.Sibling()
	var games []game
	for i := range 23 {
		games = append(games, register(a.Client, fmt.Sprint("game-", i), adding))
	}
	games = append(games, register(a.Client, "split", adding, object{"partitions": 4}))
	for _, g := range games {
		g.fill(30, func(int) int { return -1 })
	}
	stagetest.Binary(t)
	before, load := placesOf(a.Client), startTraffic(t, games, a, b)
	d.shards["s3"] = backendtest.NewRedis(t)
	assert.Contains(t, shardsCommand(t, a, "add", d.shards["s3"].URL()), "in service as s3")
	assert.Equal(t, before, placesOf(b.Client), "adding a shard moves nothing")
	printed := shardsCommand(t, b, "rebalance")
	load.awaitRound()
	require.NoError(t, load.stop())

	after, moved := placesOf(a.Client), 0
	for _, g := range games {
		if after[g.id] != before[g.id] {
			moved++
			assert.Contains(t, after[g.id], "s3", "games move only to the new shard")
			assert.Contains(t, printed, "moved "+g.id+" ")
		}
		for id, redis := range d.shards {
			assert.Equal(t, strings.Contains(after[g.id], id), len(g.keysOn(t, redis)) > 0, "keys of %s on %s", g.id, id)
		}
		for player := range load.rounds {
			g.read(fmt.Sprint("/players?user_id=busy", player)).Has(`{"total": 33, "entries": [{"score": %d}]}`, load.rounds[player].Load())
		}
	}
	assert.InDelta(t, len(games)/3, moved, 4)
	assert.Equal(t, "s1s2s3", after["split"])
	assert.Contains(t, shardsCommand(t, a, "rebalance"), "Moves made: 0")
}

func TestABusyGameMovesToAndFroWithNoFailedRequest(t *testing.T) {
	t.Parallel()
	a := newSharded(t, 2).start()
	b := a.Sibling()
	games := []game{register(a.Client, "whole", adding), register(a.Client, "split", adding, object{"partitions": 3})}
	load := startTraffic(t, games, a, b)
	for i := range 6 {
		load.awaitRound()
		for _, g := range games {
			rearrange(t, []*server{a, b}[i/3].Client, object{"operation": "move", "game_id": g.id, "partition": 0, "shard_id": fmt.Sprint("s", 1+i%2)})
		}
	}
	load.awaitRound()
	require.NoError(t, load.stop())
}

func TestTheShardCommands(t *testing.T) {
	t.Parallel()
	d := newSharded(t, 2)
	s, spare := d.start(), backendtest.NewRedis(t)
	race, split := register(s.Client, "race", adding), register(s.Client, "split", adding, object{"partitions": 2})
	race.play("al", 1)
	split.fill(4, func(player int) int { return player })
	race.moveTo(t, "s1")

	database := databaseOf(t, s)
	state := func() []string {
		return append(column(t, database, "SELECT s::text FROM redis_shards s UNION ALL SELECT (game_id, head, shards)::text FROM leaderboard_registry ORDER BY 1"),
			slices.Concat(race.keysOn(t, d.shards["s2"]), split.keysOn(t, spare))...)
	}
	before := state()
	assert.Contains(t, shardsCommand(t, s, "add", spare.URL(), "--dry-run"), "Nothing was changed")
	assert.Contains(t, shardsCommand(t, s, "move", "race", "s2", "--dry-run"), "would move race from s1 to s2")
	assert.Contains(t, shardsCommand(t, s, "drain", "s1", "--dry-run"), "would move split (partition ")
	assert.Contains(t, shardsCommand(t, s, "rebalance", "--dry-run"), "Nothing was changed")
	assert.Equal(t, before, state())

	assert.Contains(t, shardsCommand(t, s, "move", "race", "s2"), "moved race from s1 to s2")
	shardsCommand(t, s, "drain", "s1")
	assert.Empty(t, backendtest.DialRedis(t, s.Redis).Keys(t.Context(), "leaderboard:*").Val())
	register(s.Client, "later", adding, object{"partitions": 2})
	assert.Equal(t, map[string]string{"quiz": "s2", "race": "s2", "split": "s2", "later": "s2"}, placesOf(s.Client))
	race.read("").Ranks("1 al 1")
	split.read("").Ranks("1 p3 3", "2 p2 2", "3 p1 1", "4 p0 0")
	assert.Regexp(t, `s1 +\S+ +0 +0 .*drained\ns2 +\S+ +4 +6 .*in service`, shardsCommand(t, s, "list"))

	for code, request := range map[string]string{
		"unknown_shard": `{"operation": "drain", "shard_id": "s9"}`,
		"shard_refused": `{"operation": "drain", "shard_id": "s2"}`,
		"unknown_game":  `{"operation": "move", "game_id": "none", "shard_id": "s2"}`,
		"required":      `{"operation": "move", "game_id": "split", "shard_id": "s2"}`,
		"out_of_range":  `{"operation": "move", "game_id": "split", "partition": 2, "shard_id": "s2"}`,
		"invalid_value": `{"operation": "shuffle"}`,
	} {
		assert.Equal(t, code, s.Admin().Post(movesPath, request).Text("error.code"))
	}
	s.Admin().Post(movesPath, object{"operation": "move", "game_id": "race", "shard_id": "s1"}).Fails(409, "shard_refused")
	require.NoError(t, backendtest.DialRedis(t, spare).ConfigSet(t.Context(), "maxmemory-policy", "allkeys-lru").Err())
	assert.Contains(t, s.Admin().Post(shardsPath, object{"url": spare.URL()}).Is(409).Text("error.message"), "noeviction")

	s.Restart()
	s.Admin().Get(shardsPath).Has(`{"shards": [{"drained": true}, {"drained": false}]}`)
	s.Admin().Post(shardsPath, object{"url": s.Redis.URL()}).Has(`{"shard_id": "s1", "drained": false}`)
}

func TestADeadShardAffectsOnlyItsOwnGamesAndIsReplacedFromTheLog(t *testing.T) {
	t.Parallel()
	for dead, alive := range map[string]string{"s1": "s2", "s2": "s1"} {
		t.Run(dead, func(t *testing.T) {
			t.Parallel()
			d := newSharded(t, 2)
			s := d.start()
			lost, safe := register(s.Client, "lost", adding), register(s.Client, "safe", adding)
			lost.moveTo(t, dead)
			safe.moveTo(t, alive)
			lost.play("al", 1)
			require.NoError(t, backendtest.DialRedis(t, d.shards[dead]).Save(t.Context()).Err())
			require.NoError(t, d.shards[dead].Kill())

			lost.read("").Fails(503, "unavailable")
			lost.Admin().Post(lost.path("/scores"), object{"user_id": "al", "score": 2}).Is(http.StatusAccepted)
			safe.play("al", 5).Has(`{"rank": 1}`)
			s.Get("/readyz").OK()
			assert.Zero(t, metric(t, s, fmt.Sprintf("shard_up{shard=%q}", dead)))
			s.Restart()
			safe.read("").Ranks("1 al 5")

			s.Admin().Post(shardsPath, object{"url": backendtest.NewRedis(t).URL()}).Has(`{"shard_id": "s3"}`)
			rearrange(t, s.Client, object{"operation": "drain", "shard_id": dead})
			assert.NotContains(t, slices.Collect(maps.Values(placesOf(s.Client))), dead)
			lost.read("").Ranks("1 al 3")

			// The old shard comes back with what it had. That is not read, and a move back carries on from it.
			require.NoError(t, d.shards[dead].Restart(t.Context()))
			require.NotEmpty(t, lost.keysOn(t, d.shards[dead]))
			lost.play("al", 4)
			lost.play("gone", 9)
			s.Admin().Delete(userPath("gone")).OK()
			lost.read("").Ranks("1 al 7")
			backendtest.Until(t, "the old shard is back in service", func() bool {
				return s.Admin().Post(shardsPath, object{"url": d.shards[dead].URL()}).Text("shard_id") == dead
			})
			lost.moveTo(t, dead)
			lost.read("").Ranks("1 al 7")
		})
	}
}

// awaitPlacement returns once every game's shards are fixed. Until then a game avoids one that is down.
func awaitPlacement(t *testing.T, s *server) {
	database := databaseOf(t, s)
	backendtest.Until(t, "every game is placed", func() bool {
		return len(column(t, database, "SELECT game_id FROM leaderboard_registry WHERE shards IS NULL")) == 0
	})
}

func TestANewGameIsNotPlacedOnADeadShard(t *testing.T) {
	t.Parallel()
	d := newSharded(t, 2)
	s := d.start()
	require.NoError(t, d.shards["s2"].Kill())
	g := register(s.Client, "split", adding, object{"partitions": 2}) // hashing gives it both shards
	g.awaitRead(t, "")
	g.play("al", 5).Has(`{"rank": 1}`)
	assert.Equal(t, "s1", placesOf(s.Client)["split"])
}

func TestNothingIsMovedOntoADeadShard(t *testing.T) {
	t.Parallel()
	d := newSharded(t, 3)
	s := d.start()
	g := register(s.Client, "split", adding, object{"partitions": 3}) // hashing gives it every shard
	g.play("al", 5)
	for partition := range 3 {
		rearrange(t, s.Client, object{"operation": "move", "game_id": g.id, "partition": partition, "shard_id": "s2"})
	}
	require.NoError(t, d.shards["s3"].Kill())
	refused := func(request object) {
		for _, dryRun := range []bool{true, false} {
			reply := s.Admin().Post(movesPath, merged(request, object{"dry_run": dryRun})).Fails(409, "shard_refused")
			assert.Contains(t, reply.Text("error.message"), "s3")
		}
	}
	refused(object{"operation": "rebalance"})
	refused(object{"operation": "move", "game_id": g.id, "partition": 0, "shard_id": "s3"})
	assert.Equal(t, "s2", placesOf(s.Client)[g.id])

	rearrange(t, s.Client, object{"operation": "drain", "shard_id": "s2"})
	assert.Equal(t, "s1", placesOf(s.Client)[g.id])
	refused(object{"operation": "drain", "shard_id": "s1"})
	rearrange(t, s.Client, object{"operation": "drain", "shard_id": "s3"})
	rearrange(t, s.Client, object{"operation": "rebalance"})
	g.read("").Ranks("1 al 5")
}

func TestALiveShardThatHoldsOnlyAPartitionKeepsTheInstanceReady(t *testing.T) {
	t.Parallel()
	d := newSharded(t, 2)
	s := d.start()
	split := register(s.Client, "split", adding, object{"partitions": 2})
	rearrange(t, s.Client, object{"operation": "move", "game_id": "quiz", "shard_id": "s2"})
	split.awaitRead(t, "")
	require.NoError(t, d.shards["s2"].Kill())
	s.Get("/readyz").OK()
}

func TestAnInstanceWithNoRedisAtAllRefusesToStart(t *testing.T) {
	t.Parallel()
	d := newSharded(t, 2)
	for _, redis := range d.shards {
		require.NoError(t, redis.Kill())
	}
	assert.ErrorContains(t, d.Server().TryStart(), "cannot use Redis")
}

func TestAnOldShardThatComesBackAfterAMoveIsNotBelieved(t *testing.T) {
	t.Parallel()
	d := newSharded(t, 2)
	a := d.start()
	race := register(a.Client, "race", adding)
	race.moveTo(t, "s2")
	race.play("al", 1)
	require.NoError(t, backendtest.DialRedis(t, d.shards["s2"]).Save(t.Context()).Err())
	// This instance hears no hints, as it has a main Redis to itself, and seldom surveys.
	deaf := d.Sibling().Server()
	deaf.Settings["redis.url"], deaf.Settings["redis.shards"], deaf.Clock, deaf.Pace = backendtest.NewRedis(t).URL(), "", a.Clock, 1
	a.Admin().Post(shardsPath, object{"url": backendtest.NewRedis(t).URL()}).OK()
	deaf.Restart()
	race.via(deaf.Client).read("").Ranks("1 al 1")

	race.moveTo(t, "s3")
	race.play("al", 2)
	crash(t, d.shards["s2"])
	require.NotEmpty(t, race.keysOn(t, d.shards["s2"]))
	race.via(deaf.Client).awaitRead(t, "/players?user_id=al").Ranks("1 al 3")
	race.moveTo(t, "s3")
	assert.Empty(t, race.keysOn(t, d.shards["s2"]), "the next change of shards tidies up")
}

func TestAnOldShardIsClearedBeforeTheNewOneGetsAhead(t *testing.T) {
	t.Parallel()
	d := newSharded(t, 2)
	a := d.start()
	race := register(a.Client, "race", adding)
	race.moveTo(t, "s1")
	race.play("al", 1)
	require.NotEmpty(t, race.keysOn(t, d.shards["s1"]))

	// This is all that a mover has done if it dies just after the switch.
	log, err := postgres.Connect(t.Context(), a.Settings["postgres.url"])
	require.NoError(t, err)
	defer log.Close()
	head, err := log.Head(t.Context(), race.id)
	require.NoError(t, err)
	require.NoError(t, log.Append(t.Context(), head.Game.Key, func(head backend.Head) ([]backend.Record, error) {
		batch := backend.NewBatch(head, a.Clock.Now())
		batch.Change(backend.KindPlacement, func(game *backend.Game) { game.Shards = []string{"s2"} })
		return batch.Records, nil
	}))
	race.play("al", 2)
	assert.Empty(t, race.keysOn(t, d.shards["s1"]))
	race.read("").Ranks("1 al 3")
}

func TestAMoveThatIsKilledHalfWayIsRunAgain(t *testing.T) {
	t.Parallel()
	d := newSharded(t, 1)
	p, target := d.Launch(), backendtest.NewRedis(t)
	race := register(p.Client, "race", adding)
	const players = 4000
	race.fill(players, func(player int) int { return player })
	p.Admin().Post(shardsPath, object{"url": target.URL()}).OK()

	// The game's lock keeps the switch from being made, however far the copy gets before the kill.
	database := backendtest.Connect(t, p.Settings["postgres.url"])
	lock, err := database.Begin(t.Context())
	require.NoError(t, err)
	_, err = lock.Exec(t.Context(), "SELECT FROM leaderboard_registry WHERE game_id = 'race' FOR UPDATE")
	require.NoError(t, err)
	request := object{"operation": "move", "game_id": "race", "shard_id": "s2"}
	response, err := p.Admin().Open(http.MethodPost, movesPath, request)
	require.NoError(t, err)
	defer response.Body.Close()
	events := bufio.NewScanner(response.Body)
	for !strings.Contains(events.Text(), `"done":2000`) {
		require.True(t, events.Scan(), "the move ended early")
	}
	p.Admin().Post(movesPath, request).Fails(409, "shards_busy")
	p.Kill()
	require.NoError(t, lock.Rollback(t.Context()))
	require.NotEmpty(t, race.keysOn(t, target))

	p.Restart()
	assert.Equal(t, "s1", placesOf(p.Client)["race"])
	race.play("p0", players)
	p.Admin().Delete(userPath("p1")).OK()
	race.moveTo(t, "s2")
	assert.Empty(t, race.keysOn(t, d.Redis))
	race.read("?top=2").Ranks("1 p0 4000", "2 p3999 3999").Has(`{"total": %d}`, players-1)
}

func TestFlipsBetweenOneRedisAndShardsLoseNothing(t *testing.T) {
	t.Parallel()
	d := newSharded(t, 2, threeRegions, settings{"stage": "v5"})
	s := d.start()
	race := register(s.Client, "race", adding)
	settle(s.Client, "al", "shanghai")
	race.play("al", 1)

	s.Flip("v6")
	race.awaitRead(t, "/region/shanghai").Ranks("1 al 1")
	race.moveTo(t, "s2")
	games := []game{race, register(s.Client, "split", adding, threeTiers, object{"partitions": 3})}
	games[1].play("al", 1)
	for _, g := range games {
		g.play("gone", 9)
	}
	befriend(s.Client, "al", "gone")

	s.Flip("v5")
	race.read("/region/shanghai").Fails(404, "later_stage")
	for _, g := range games {
		g.awaitRanks(t, "", "1 gone 9", "2 al 1")
		g.play("al", 2)
	}
	s.Admin().Delete(userPath("gone")).OK()
	settle(s.Client, "al", "hainan")

	s.Flip("v6")
	assert.Equal(t, "s2", placesOf(s.Client)["race"])
	for _, g := range games {
		g.awaitRead(t, "").Ranks("1 al 3")
		g.read("/region/hainan").Ranks("1 al 3")
		g.read("/region/shanghai").Ranks()
	}
}
