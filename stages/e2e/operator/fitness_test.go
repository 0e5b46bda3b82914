package operator

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/backend/store/local"
	"ladder/stages/e2e/stagetest"
)

// startOnSocket runs a server, given the text of its configuration for a directory, and returns that
// directory once the server listens on a socket there.
func startOnSocket(t *testing.T, socket string, configure func(dir string) string, program string, args ...string) string {
	dir, err := os.MkdirTemp("", "ladder-") // a test's own directory has too long a path for a socket
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(dir)) })
	require.NoError(t, os.Chmod(dir, 0o777)) // under root, the server may run as another user
	config := filepath.Join(dir, "config")
	require.NoError(t, os.WriteFile(config, []byte(configure(dir)), 0o644))
	server := exec.CommandContext(t.Context(), program, append([]string{config}, args...)...)
	server.Stdout, server.Stderr = t.Output(), t.Output()
	require.NoError(t, server.Start(), "install it with .ci/install")
	t.Cleanup(func() { _ = server.Wait() }) // the end of the test's context has killed it
	backendtest.Until(t, program+" listens", func() bool {
		conn, err := new(net.Dialer).DialContext(t.Context(), "unix", filepath.Join(dir, socket))
		return err == nil && conn.Close() == nil
	})
	return dir
}

func startSentinel(t *testing.T) string {
	configure := func(dir string) string { return "port 0\nunixsocket " + dir + "/sock\nloglevel warning\n" }
	return "unix://" + startOnSocket(t, "sock", configure, "redis-server", "--sentinel") + "/sock"
}

// startPgBouncer returns the URL of a pooler in front of a database.
func startPgBouncer(t *testing.T, database, options string) string {
	target, err := pgx.ParseConfig(database)
	require.NoError(t, err)
	if os.Geteuid() == 0 {
		options += "\nuser = postgres"
	}
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program = "/usr/sbin/pgbouncer" // not on an ordinary user's PATH in Debian
	}
	dir := startOnSocket(t, ".s.PGSQL.6432", func(dir string) string {
		return fmt.Sprintf("[databases]\npooled = host=%s port=%d dbname=%s user=%s\n[pgbouncer]\nunix_socket_dir = %s\nauth_type = any\n%s\n",
			target.Host, target.Port, target.Database, target.User, dir, options)
	}, program, "--quiet")
	return "postgres://ladder@/pooled?port=6432&sslmode=disable&host=" + dir
}

// redisAfter returns the URL of a Redis that has been given a command.
func redisAfter(t *testing.T, command ...any) string {
	service := backendtest.NewRedis(t)
	require.NoError(t, backendtest.DialRedis(t, service).Do(t.Context(), command...).Err())
	return service.URL()
}

// redisUser returns the URL of a Redis, as a user with those rules.
func redisUser(t *testing.T, rules ...any) string {
	address := redisAfter(t, append([]any{"ACL", "SETUSER", "u", "on", ">pw", "resetchannels"}, rules...)...)
	return strings.Replace(address, "unix://", "unix://u:pw@", 1)
}

// unfit checks that the check and the start give the same cause.
func unfit(t *testing.T, d *stagetest.Deployment, subject, cause string) {
	t.Helper()
	refuses(t, d.Run("check"), `FAIL  `+subject+` .*`+cause)
	err := d.Server().TryStart()
	require.Error(t, err)
	assert.Regexp(t, cause, err.Error())
}

func TestARedisThatCanNeverWorkIsRefusedInEachRole(t *testing.T) {
	t.Parallel()
	for cause, start := range map[string]func(*testing.T) string{
		"is a Sentinel":            startSentinel,
		"user run scripts":         func(t *testing.T) string { return redisUser(t, "~*", "&*", "+@all", "-@scripting") },
		`grant it ~(leader|frien)`: func(t *testing.T) string { return redisUser(t, "~other:*", "&*", "+@all") },
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			bad, good := start(t), settings{"redis.url": backendtest.NewRedis(t).URL(), "postgres.url": backendtest.NewDatabase(t)}
			unfit(t, stagetest.NewDeployment(t, "v3", good, settings{"redis.url": bad}), "redis", cause)
			unfit(t, stagetest.NewDeployment(t, "v6", good, settings{"redis.social_url": bad}), "social redis", cause)
			unfit(t, stagetest.NewDeployment(t, "v6", good, settings{"redis.shards": bad}), "new shard", cause)
		})
	}
}

func TestARedisThatTakesNoWritesFailsTheCheckButNotTheStart(t *testing.T) {
	t.Parallel()
	for cause, command := range map[string][]any{
		"it is full":      {"CONFIG", "SET", "maxmemory", 1},
		"it is a replica": {"REPLICAOF", "127.0.0.1", backendtest.DeadPort(t)},
	} {
		for stage, subjects := range map[string][]string{"v4": {"redis"}, "v6": {"redis", "shard s1", "social redis"}} {
			t.Run(cause+" at "+stage, func(t *testing.T) {
				t.Parallel()
				s := stagetest.NewDeployment(t, stage, settings{"redis.url": redisAfter(t, command...)}).Server()
				require.NoError(t, s.TryStart())
				s.Admin().Post("/api/games/quiz/scores", stagetest.Score("Ann", stagetest.Tech, 90, 30)).Is(http.StatusAccepted)
				s.Stop()
				outcome := s.Run("check")
				for _, subject := range subjects {
					refuses(t, outcome, `FAIL  `+subject+` .*takes no writes: `+cause)
				}
			})
		}
	}
}

func TestAUserWithoutChannelsIsNamedWhereTheyAreUsed(t *testing.T) {
	t.Parallel()
	const cause = `use Ladder's channels; grant it &leaderboard_updates:\*`
	p := stagetest.Launch(t, "v4", settings{"redis.url": redisUser(t, "~*", "+@all")})
	passes(t, p.Run("check"))
	assert.NotContains(t, p.Stop().Stderr, "channels")
	p.Settings["stage"] = "v5"
	p.Restart()
	refuses(t, p.Run("check"), `FAIL  pub/sub .*`+cause)
	assert.Regexp(t, "level=WARN .*"+cause, p.Output().Stderr)
}

func TestOnlyAPoolerInSessionModeIsAccepted(t *testing.T) {
	t.Parallel()
	database := backendtest.NewDatabase(t)
	d := stagetest.NewDeployment(t, "v5", settings{"postgres.url": database})
	for _, options := range []string{"pool_mode = transaction", "pool_mode = statement", "pool_mode = transaction\nserver_round_robin = 1\nmin_pool_size = 2"} {
		d.Settings["postgres.url"] = startPgBouncer(t, database, options)
		unfit(t, d, "postgres", "a pooler in transaction or statement mode")
	}
	d.Settings["postgres.url"] = startPgBouncer(t, database, "pool_mode = session")
	s := d.Server()
	s.Restart()
	s.Play("Ann", 90, 30)
	assert.Contains(t, passes(t, s.Run("check")), "Redis agrees")
}

func TestAPostgresThatTakesNoWritesIsRefused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	service, err := local.StartPostgres(t.Context(), dir)
	require.NoError(t, err)
	defer func() { require.NoError(t, service.Stop()) }()
	backendtest.Exec(t, service.URL(), "CREATE ROLE guest LOGIN", "REVOKE CREATE ON SCHEMA public FROM PUBLIC")
	d := stagetest.NewDeployment(t, "v5", settings{"postgres.url": service.URL() + "&user=guest"})
	unfit(t, d, "postgres", "may not write Ladder's tables")

	d.Settings["postgres.url"] = service.URL()
	backendtest.Exec(t, service.URL(), "ALTER DATABASE postgres SET default_transaction_read_only = on")
	unfit(t, d, "postgres", "the database is read-only")

	require.NoError(t, service.Kill())
	require.NoError(t, os.WriteFile(filepath.Join(dir, "postgres", "data", "standby.signal"), nil, 0o666))
	require.NoError(t, os.Chmod(filepath.Join(dir, "postgres", "data", "standby.signal"), 0o666))
	require.NoError(t, service.Restart(t.Context()))
	unfit(t, d, "postgres", "is a standby")
}

func TestASQLASCIIDatabaseIsRefusedWithStepsThatConvertIt(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v5")
	s.Play("李\u2028娜", 90, 30)
	want, original := standings(s.Client), s.Settings["postgres.url"]
	s.Stop()
	named := func(name string) string {
		address, err := url.Parse(original)
		require.NoError(t, err)
		address.Path = "/" + name
		return address.String()
	}
	shelf, programs := t.TempDir(), backendtest.PostgresPrograms(t, original)
	urls := strings.NewReplacer("OLD_URL", "'"+named("ascii")+"'", "NEW_URL", "'"+named("ladder_utf8")+"'")
	run := func(command string) {
		shell := exec.CommandContext(t.Context(), "sh", "-c", urls.Replace(command))
		shell.Dir, shell.Env = shelf, append(os.Environ(), "PATH="+programs+":"+os.Getenv("PATH"))
		output, err := shell.CombinedOutput()
		require.NoError(t, err, "%s: %s", command, output)
	}
	backendtest.Exec(t, original, "CREATE DATABASE ascii TEMPLATE template0 ENCODING 'SQL_ASCII'")
	defer backendtest.Exec(t, original, "DROP DATABASE ascii", "DROP DATABASE IF EXISTS ladder_utf8 WITH (FORCE)")
	run("pg_dump --format=custom '" + original + "' | pg_restore --exit-on-error --dbname=OLD_URL")

	s.Settings["postgres.url"] = named("ascii")
	unfit(t, s.Deployment, "postgres", "encoded in SQL_ASCII")
	steps := regexp.MustCompile("`(.*?)`").FindAllStringSubmatch(s.TryStart().Error(), -1)
	require.Len(t, steps, 3)
	for _, step := range steps {
		run(step[1])
	}
	s.Settings["postgres.url"] = named("ladder_utf8")
	s.Restart()
	assert.Equal(t, want, standings(s.Client))
	s.Admin().Delete("/api/users/" + s.Board().Text("entries.0.user_id")).OK()
	s.Stop()
}
