package quiz_test

import (
	"crypto/tls"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

func countOf(t *testing.T, database *pgx.Conn, query string) (count int) {
	require.NoError(t, database.QueryRow(t.Context(), "SELECT count(*) FROM "+query).Scan(&count))
	return count
}

func TestAThousandScoresReachRedisAndPostgres(t *testing.T) {
	stagetest.EachServer(t, "v3", func(t *testing.T, s *stagetest.Server) {
		const players, key = 1000, "leaderboard:quiz:global:alltime"
		var group errgroup.Group
		group.SetLimit(50)
		want := make([]string, players)
		for i := range players {
			want[i] = fmt.Sprintf("%d p%d %d", i+1, i, 100-i/10)
			group.Go(func() error {
				reply, err := s.Try(http.MethodPost, "/api/scores", stagetest.Score(fmt.Sprint("p", i), stagetest.Tech, 100-i/10, 1+i))
				if err == nil {
					assert.Equal(t, http.StatusOK, reply.Status, reply)
				}
				return err
			})
		}
		require.NoError(t, group.Wait())
		s.Play("p0", 1, 1).Has(`{"rank": 1, "improved": false}`)
		top := s.Board().Ranks(want...).List("entries", "user_id")

		redis := backendtest.DialRedis(t, s.Redis)
		assert.EqualValues(t, players, redis.ZCard(t.Context(), key).Val())
		members := redis.ZRevRangeWithScores(t.Context(), key, 0, 19).Val()
		require.Len(t, members, 20)
		for i, member := range members {
			assert.EqualValues(t, 100-i/10, member.Score)
			assert.True(t, strings.HasSuffix(member.Member.(string), top[i]))
		}

		database := backendtest.Connect(t, s.Settings["postgres.url"])
		backendtest.Until(t, "PostgreSQL has every score", func() bool { return countOf(t, database, "scores") == players+1 })
		assert.Equal(t, 1, countOf(t, database, "scores WHERE name = 'p10' AND score = 99 AND time_spent = 11"))
		backendtest.Until(t, "the queue is empty", func() bool { return performance(s.Client).Queue == 0 })
		assert.Positive(t, performance(s.Client).Latency)
		assert.Contains(t, string(s.Admin().Get("/metrics").OK().Body), "# TYPE ladder_")

		s.Stop()
		require.NoError(t, s.Redis.Kill())
		require.NoError(t, s.Redis.Restart(t.Context()))
		s.Settings["data"] = t.TempDir()
		s.Restart()
		s.Board().Ranks(want...)
	})
}

type figures struct {
	Latency float64 `json:"redis_latency_ms"`
	Queue   int     `json:"write_queue_length"`
}

func performance(c *stagetest.Client) (f figures) {
	c.Admin().Get("/api/admin/performance").OK().Into(&f)
	return f
}

func TestAFullBacklogAnswers503UntilPostgresIsBack(t *testing.T) {
	t.Parallel()
	line := backendtest.NewProxy(t, backendtest.NewDatabase(t), nil)
	s := stagetest.Start(t, "v3", settings{"postgres.url": line.URL.String(), "postgres.max_backlog": "2"})
	line.Cut()
	s.Play("A", 90, 5)
	s.Play("B", 80, 5)
	late := stagetest.Score("C", stagetest.Tech, 70, 5)
	assert.NotEmpty(t, s.Post("/api/scores", late).Fails(503, "unavailable").Header.Get("Retry-After"))
	assert.Equal(t, 2, performance(s.Client).Queue)
	s.Board().Ranks("1 A 90", "2 B 80")

	line.Mend()
	backendtest.Until(t, "scores are taken again", func() bool { return s.Post("/api/scores", late).Status == http.StatusOK })
	line.Cut()
	s.Stop()
	line.Mend()
	s.Restart()
	s.Board().Ranks("1 A 90", "2 B 80", "3 C 70")
}

func TestAJournalLeftBehindJoinsALogThatHasMovedOn(t *testing.T) {
	t.Parallel()
	line := backendtest.NewProxy(t, backendtest.NewDatabase(t), nil)
	s := stagetest.Start(t, "v3", settings{"postgres.url": line.URL.String()})
	line.Cut()
	s.Play("stranded", 90, 5)
	s.Stop()
	line.Mend()
	standIn := s.Sibling()
	standIn.Play("meanwhile", 80, 5)
	standIn.Board().Ranks("1 meanwhile 80")
	standIn.Stop()
	s.Restart()
	s.Board().Ranks("1 stranded 90", "2 meanwhile 80")
}

// No restart gives this rollback away: only the cursor can.
func TestARedisRolledBackInPlaceIsNotBelieved(t *testing.T) {
	stagetest.EachServer(t, "v3", func(t *testing.T, s *stagetest.Server) {
		const copyAside = `for _, key in ipairs(redis.call('KEYS', '*')) do redis.call('COPY', key, key, 'DB', 1) end return 1`
		redis := backendtest.DialRedis(t, s.Redis)
		s.Play("A", 80, 5)
		require.NoError(t, redis.Eval(t.Context(), copyAside, nil).Err())
		s.Play("B", 90, 5)
		require.NoError(t, redis.Do(t.Context(), "SWAPDB", 0, 1).Err())
		var reply *stagetest.Reply
		backendtest.Until(t, "a rank is served", func() bool {
			reply = s.Me("A", stagetest.Tech)
			return reply.Status != http.StatusServiceUnavailable
		})
		reply.OK().Has(`{"rank": 2, "total": 2}`)
	})
}

func TestARedisThatMayEvictIsRefused(t *testing.T) {
	t.Parallel()
	redis := backendtest.NewRedis(t)
	require.NoError(t, backendtest.DialRedis(t, redis).ConfigSet(t.Context(), "maxmemory-policy", "allkeys-lru").Err())
	err := stagetest.NewDeployment(t, "v3", settings{"redis.url": redis.URL()}).Server().TryStart()
	assert.ErrorContains(t, err, "set it to noeviction")
}

// loopbackTLS returns a configuration with a certificate for 127.0.0.1, and a file that vouches for it.
func loopbackTLS(t *testing.T) (*tls.Config, string) {
	owner := httptest.NewTLSServer(nil)
	defer owner.Close()
	authority := filepath.Join(t.TempDir(), "authority.pem")
	require.NoError(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: owner.Certificate().Raw}), 0o600))
	return &tls.Config{Certificates: owner.TLS.Certificates}, authority
}

// guardedDatabase returns a database whose owner, who is no superuser, must give a password.
func guardedDatabase(t *testing.T, password string) (database string, owner *url.Userinfo) {
	database = backendtest.NewDatabase(t)
	var name, rules string
	conn := backendtest.Connect(t, database)
	require.NoError(t, conn.QueryRow(t.Context(), "SELECT current_database(), current_setting('hba_file')").Scan(&name, &rules))
	backendtest.Exec(t, database,
		fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD '%s'", name, password),
		fmt.Sprintf("ALTER DATABASE %s OWNER TO %[1]s", name),
		fmt.Sprintf("COPY (VALUES ('local all %s scram-sha-256'), ('local all all trust')) TO '%s'", name, rules),
		"SELECT pg_reload_conf()")
	backendtest.Until(t, "the password is asked for", func() bool {
		conn, err := pgx.Connect(t.Context(), database+"&user="+name)
		return err != nil || conn.Close(t.Context()) != nil
	})
	return database, url.UserPassword(name, password)
}

// The servers listen only on Unix sockets, so TLS ends at a proxy, as it does at most hosted ones.
func TestServicesWithPasswordsAndTLS(t *testing.T) {
	t.Parallel()
	const password = "pass/w@rd:1"
	config, authority := loopbackTLS(t)
	service := backendtest.NewRedis(t)
	require.NoError(t, backendtest.DialRedis(t, service).ConfigSet(t.Context(), "requirepass", password).Err())
	redis := backendtest.NewProxy(t, service.URL(), func(conn net.Conn) net.Conn { return tls.Server(conn, config) }).URL
	redis.Scheme, redis.User, redis.Path, redis.RawQuery = "rediss", url.UserPassword("", password), "/3", "skip_verify=true"

	database, owner := guardedDatabase(t, password)
	postgres := backendtest.NewProxy(t, database, func(conn net.Conn) net.Conn {
		_, _ = io.CopyN(io.Discard, conn, 8) // the request for TLS
		_, _ = io.WriteString(conn, "S")
		return tls.Server(conn, config)
	}).URL
	postgres.User, postgres.RawQuery = owner, "sslmode=verify-full&sslrootcert="+url.QueryEscape(authority)

	s := stagetest.Start(t, "v3", settings{"redis.url": redis.String(), "postgres.url": postgres.String()})
	s.Play("A", 90, 5)
	s.Stop()
	for key, good := range map[string]url.URL{"redis.url": redis, "postgres.url": postgres} {
		wrongPassword, unvouched := good, good
		wrongPassword.User = url.UserPassword(good.User.Username(), "hunter2")
		unvouched.RawQuery = map[string]string{"postgres.url": "sslmode=verify-full"}[key]
		for bad, cause := range map[string]string{wrongPassword.String(): "password", unvouched.String(): "certificate"} {
			s.Settings[key] = bad
			err := s.TryStart()
			require.ErrorContains(t, err, cause)
			assert.NotRegexp(t, "hunter2|w@rd|w%40rd", err.Error())
		}
		s.Settings[key] = good.String()
	}
	s.Restart()
	s.Board().Ranks("1 A 90")
}
