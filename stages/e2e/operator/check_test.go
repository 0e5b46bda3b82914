package operator

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"
	"golang.org/x/sync/errgroup"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

const (
	quizBoard   = "leaderboard:quiz:global:alltime"
	quizPlayers = "leaderboard:quiz:players"
)

// stored returns everything that a stopped deployment holds: its files, its Redis and its database.
func stored(t *testing.T, d *stagetest.Deployment) map[string]string {
	contents := map[string]string{}
	files, err := os.ReadDir(d.Dir())
	require.NoError(t, err)
	for _, file := range files {
		if !file.IsDir() {
			contents[file.Name()] = read(t, d.Dir(), file.Name())
		}
	}
	if d.Redis == nil {
		return contents
	}
	client := backendtest.DialRedis(t, d.Redis)
	contents["writes to Redis"] = client.InfoMap(t.Context(), "persistence").Item("Persistence", "rdb_changes_since_last_save")
	require.NotEmpty(t, contents["writes to Redis"])
	var rows string
	require.NoError(t, backendtest.Connect(t, d.Settings["postgres.url"]).
		QueryRow(t.Context(), "SELECT schema_to_xml('public', true, false, '')::text").Scan(&rows))
	contents["PostgreSQL"] = rows
	return contents
}

func TestCheckPassesAHealthyDeploymentAndChangesNothing(t *testing.T) {
	t.Parallel()
	for stage, lines := range map[string][]string{
		"v2": {`data +2 scores in .*, none missing`},
		"v3": {`file limit +room for`, `postgres +version \d+.*fsync on`, `redis .*no eviction`, `ranks +Redis agrees with the log; games: 1, players: 2`},
		"v6": {`shard s1 .*no eviction`, `kafka +the private broker is for trials`, `ranks +Redis agrees with the log; games: 1, players: 2`},
	} {
		t.Run(stage, func(t *testing.T) {
			t.Parallel()
			s := stagetest.Start(t, stage)
			s.Play("A", 90, 30)
			s.Play("B", 80, 30)
			s.Stop()
			before := stored(t, s.Deployment)
			report := passes(t, s.Run("check"))
			for _, line := range lines {
				assert.Regexp(t, `(?m)^(ok  |warn)  `+line, report)
			}
			assert.Equal(t, before, stored(t, s.Deployment))
		})
	}
}

func TestCheckLeavesAnUnusedDatabaseEmpty(t *testing.T) {
	t.Parallel()
	d := stagetest.NewDeployment(t, "v5")
	passes(t, d.Run("check"))
	assert.NotContains(t, stored(t, d)["PostgreSQL"], "ladder_migrations")
	assertEmpty(t, d.Dir())
}

// postgresWithoutFsync goes through a wrapper, since only a later argument can overrule Ladder's own.
func postgresWithoutFsync(t *testing.T) (url string) {
	programs, wrappers := backendtest.PostgresPrograms(t, backendtest.NewDatabase(t)), t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\nexec '%s/postgres' \"$@\" -c fsync=off\n", programs)
	require.NoError(t, errors.Join(
		os.WriteFile(filepath.Join(wrappers, "postgres"), []byte(script), 0o755),
		os.Symlink(filepath.Join(programs, "initdb"), filepath.Join(wrappers, "initdb")),
		os.Chmod(filepath.Dir(wrappers), 0o755), // under root, the server runs as another user
	))
	t.Setenv("PATH", wrappers+":"+os.Getenv("PATH"))
	return backendtest.NewPostgres(t).URL()
}

func TestCheckFindsUnsafeServices(t *testing.T) {
	postgres, ranks := postgresWithoutFsync(t), backendtest.NewRedis(t)
	d := stagetest.NewDeployment(t, "v3", settings{"postgres.url": postgres, "redis.url": ranks.URL(), "live.max_connections": "2000000000"})
	require.NoError(t, backendtest.DialRedis(t, ranks).ConfigSet(t.Context(), "maxmemory-policy", "volatile-lru").Err())
	outcome := d.Run("check")
	refuses(t, outcome, `FAIL  redis .*volatile-lru.*set it to noeviction`)
	refuses(t, outcome, `FAIL  postgres +fsync is off`)
	refuses(t, outcome, `FAIL  file limit .*raise ulimit -n`)
	assert.Contains(t, d.Run("export").Stderr, "fsync is off")

	require.NoError(t, ranks.Stop())
	refuses(t, d.Run("check"), `FAIL  redis .*check that it runs`)
}

func TestCheckAsksTheKafkaBrokers(t *testing.T) {
	t.Parallel()
	cluster, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.SeedTopics(3, "there"), kfake.AllowAutoTopicCreation())
	require.NoError(t, err)
	defer cluster.Close()
	d := stagetest.NewDeployment(t, "v6", private, settings{"kafka.brokers": cluster.ListenAddrs()[0], "kafka.topic": "absent"})
	for range 2 { // the first check must not create it
		assert.Regexp(t, `ok    kafka .*no topic "absent" yet`, passes(t, d.Run("check")))
	}
	d.Settings["kafka.topic"] = "there"
	assert.Regexp(t, `ok    kafka .*topic "there", partitions: 3`, passes(t, d.Run("check")))
	cluster.Close()
	refuses(t, d.Run("check"), `FAIL  kafka +cannot reach the brokers`)
}

func TestCheckFindsTamperedRanks(t *testing.T) {
	t.Parallel()
	s := stagetest.Launch(t, "v3") // whose own audit is minutes away
	first, second := s.Play("A", 90, 30).Text("user_id"), s.Play("B", 80, 30).Text("user_id")
	s.Play("C", 70, 30)
	ctx, client := t.Context(), backendtest.DialRedis(t, s.Redis)
	refile := func(position int64, score float64) func() error {
		return func() error {
			member := client.ZRangeArgs(ctx, redis.ZRangeArgs{Key: quizBoard, Start: position, Stop: position, Rev: true}).Val()[0]
			return client.ZAdd(ctx, quizBoard, redis.Z{Member: member, Score: score}).Err()
		}
	}
	for name, tamper := range map[string]func() error{
		"a score that changes the order":   refile(2, 100),
		"a higher score in the same place": refile(0, 99),
		"a lower score in the same place":  refile(1, 75),
		"another player's entry": func() error {
			return client.HSet(ctx, quizPlayers, second, client.HGet(ctx, quizPlayers, first).Val()).Err()
		},
		"another name": func() error {
			entry := client.HGet(ctx, quizPlayers, first).Val()
			return client.HSet(ctx, quizPlayers, first, strings.Replace(entry, "\x02A", "\x02Z", 1)).Err()
		},
	} {
		t.Log(name)
		awaitStored(t, s.Client)
		require.NoError(t, tamper())
		refuses(t, s.Run("check"), `FAIL  ranks +quiz: .*the ranks differ from the log.*a running Ladder rebuilds them`)

		require.NoError(t, client.FlushAll(ctx).Err())
		backendtest.Until(t, "the board is rebuilt", func() bool { return s.Board().Status == http.StatusOK })
		assert.Contains(t, passes(t, s.Run("check")), "Redis agrees")
		s.Board().Ranks("1 A 90", "2 B 80", "3 C 70")
	}

	s.Stop()
	require.NoError(t, client.FlushAll(ctx).Err())
	assert.Regexp(t, `warn  ranks +quiz: not in Redis`, passes(t, s.Run("check")))
}

func TestCheckFailsABoardThatIsBehindOnlyWhileAServerRuns(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v5")
	s.Play("A", 90, 30)
	client := backendtest.DialRedis(t, s.Redis)
	require.NoError(t, client.ConfigSet(t.Context(), "maxmemory", "1").Err())
	s.Admin().Post("/api/games/quiz/scores", stagetest.Score("B", stagetest.Tech, 99, 30)).Is(http.StatusAccepted)
	elsewhere := s.Deployment.Sibling() // whose data directory no server holds
	refuses(t, elsewhere.Run("check"), `FAIL  ranks +quiz: the ranks are at record 2 of 3 \(not catching up\)`)

	s.Stop()
	require.NoError(t, client.ConfigSet(t.Context(), "maxmemory", "0").Err())
	assert.Regexp(t, `warn  ranks +quiz: the ranks are at record 2 of 3 .*no Ladder is running`, passes(t, elsewhere.Run("check")))
}

func TestCheckFindsNothingFalseUnderLoad(t *testing.T) {
	t.Parallel()
	for _, stage := range []string{"v4", "v6"} {
		t.Run(stage, func(t *testing.T) {
			t.Parallel()
			const players = 1200 // several of the audit's chunks
			s := stagetest.Start(t, stage)
			s.Admin().Post("/api/admin/leaderboards", object{
				"game_id": "laps", "game_name": "Laps", "score_type": "latest", "order": "asc", "partitions": 2, "anticheat": object{"enabled": false},
			}).Is(http.StatusCreated)
			sheet := make([]object, players)
			for player := range sheet {
				sheet[player] = object{"user_id": fmt.Sprint("p", player), "score": player % 50}
			}
			s.Admin().Post("/api/admin/games/laps/import", sheet).OK()

			var load errgroup.Group
			var sent atomic.Int64
			var done atomic.Bool
			defer func() {
				done.Store(true)
				require.NoError(t, load.Wait())
			}()
			for range 2 {
				load.Go(func() (err error) {
					for err == nil && !done.Load() {
						n := sent.Add(1)
						_, err = s.Admin().Try(http.MethodPost, "/api/games/laps/scores?wait=true", object{"user_id": fmt.Sprint("p", n*7%players), "score": n % 97})
					}
					return err
				})
			}
			backendtest.Until(t, "the load has begun", func() bool { return sent.Load() > 10 })
			assert.Contains(t, passes(t, s.Run("check")), fmt.Sprintf("Redis agrees with the log; games: 2, players: %d", players))
			assert.NotEqual(t, "0", s.Get("/api/games/laps/leaderboard?dimension=daily").OK().Text("total"))
		})
	}
}
