// Package backendtest holds what the tests of several packages share: real Redis and PostgreSQL
// servers, a clock to set, and the conformance suites that every adapter passes.
package backendtest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"ladder/backend/store/local"
)

// shared is what lives as long as the test binary.
var shared struct {
	dir       string
	postgres  *local.Service
	databases atomic.Int64
}

// Main runs a package's tests and then removes what they shared. A package that uses SharedDir or
// NewDatabase, as every stage from v3 does, calls it from TestMain.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "ladder-test-")
	if err != nil {
		panic(err)
	}
	shared.dir = dir
	if os.Getenv("TEST_LOG") == "" {
		slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError})))
	}
	status := m.Run()
	if shared.postgres != nil {
		err = shared.postgres.Kill() // nothing in it is worth a checkpoint
		err = errors.Join(err, shared.postgres.Stop())
	}
	if err := errors.Join(err, os.RemoveAll(dir)); err != nil {
		fmt.Fprintln(os.Stderr, "cleaning up:", err)
		status = 1
	}
	os.Exit(status)
}

// SharedDir returns a directory that is removed when the package's tests end.
func SharedDir() string {
	if shared.dir == "" {
		panic("this package needs: func TestMain(m *testing.M) { backendtest.Main(m) }")
	}
	return shared.dir
}

// NewRedis starts an empty Redis that is the test's own. Numbered databases on a shared one would
// still share their Pub/Sub channels.
func NewRedis(t testing.TB) *local.Service { return startService(t, local.StartRedis) }

// NewPostgres starts a PostgreSQL for a test that stops or reconfigures it. Others use NewDatabase.
func NewPostgres(t testing.TB) *local.Service { return startService(t, local.StartPostgres) }

func startService(t testing.TB, start func(context.Context, string) (*local.Service, error)) *local.Service {
	t.Helper()
	service, err := start(t.Context(), t.TempDir())
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, service.Stop()) })
	return service
}

var startSharedPostgres = sync.OnceValue(func() (err error) {
	shared.postgres, err = local.StartPostgres(context.Background(), SharedDir())
	return err
})

// NewDatabase returns the URL of an empty database, on a server that the package's tests share.
func NewDatabase(t testing.TB) string {
	t.Helper()
	require.NoError(t, startSharedPostgres())
	name := fmt.Sprintf("test_%d", shared.databases.Add(1))
	Exec(t, shared.postgres.URL(), "CREATE DATABASE "+name)
	address, err := url.Parse(shared.postgres.URL())
	require.NoError(t, err)
	address.Path = "/" + name
	return address.String()
}

// DialRedis returns a client of a test's Redis, which is closed when the test ends.
func DialRedis(t testing.TB, service *local.Service) *redis.Client {
	t.Helper()
	options, err := redis.ParseURL(service.URL())
	require.NoError(t, err)
	client := redis.NewClient(options)
	t.Cleanup(func() { client.Close() })
	return client
}

// Connect opens a connection to PostgreSQL, which is closed when the test ends.
func Connect(t testing.TB, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

// Exec runs statements, each in a transaction of its own.
func Exec(t testing.TB, url string, statements ...string) {
	t.Helper()
	conn := Connect(t, url)
	defer conn.Close(t.Context())
	for _, statement := range statements {
		_, err := conn.Exec(t.Context(), statement)
		require.NoError(t, err, statement)
	}
}
