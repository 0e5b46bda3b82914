//go:build unix

package local

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"

	"ladder/backend/lib/batch"
)

// kind lets one test cover both servers, through their real clients.
type kind struct {
	name     string
	start    func(context.Context, string) (*Service, error)
	remember func(t *testing.T, url, text string) // durably
	recall   func(t *testing.T, url string) string
	farewell string // logged on a graceful stop
}

var redisKind = kind{
	name: "redis", start: StartRedis, farewell: "bye bye",
	remember: func(t *testing.T, url, text string) {
		redisDo(t, url, "SET", "note", text)
		redisDo(t, url, "SAVE")
	},
	recall: func(t *testing.T, url string) string { return redisDo(t, url, "GET", "note").(string) },
}

var postgresKind = kind{
	name: "postgres", start: StartPostgres, farewell: "database system is shut down",
	remember: func(t *testing.T, url, text string) {
		query(t, url, "CREATE TABLE notes AS SELECT '"+text+"' AS note")
	},
	recall: func(t *testing.T, url string) string { return query(t, url, "SELECT note FROM notes") },
}

var kinds = []kind{redisKind, postgresKind}

func eachKind(t *testing.T, test func(t *testing.T, k kind)) {
	t.Parallel()
	for _, k := range kinds {
		t.Run(k.name, func(t *testing.T) {
			t.Parallel()
			test(t, k)
		})
	}
}

func (k kind) mustStart(t *testing.T, dir string) *Service {
	t.Helper()
	s, err := k.start(t.Context(), dir)
	must(t, err)
	t.Cleanup(func() { must(t, s.Stop()) })
	return s
}

func redisDo(t *testing.T, url string, args ...any) any {
	t.Helper()
	options, err := redis.ParseURL(url)
	must(t, err)
	options.MaxRetries = -1
	client := redis.NewClient(options)
	defer client.Close()
	reply, err := client.Do(t.Context(), args...).Result()
	must(t, err)
	return reply
}

// query returns the one text value that sql selects, if it selects any.
func query(t *testing.T, url, sql string) (value string) {
	t.Helper()
	pool, err := pgxpool.New(t.Context(), url)
	must(t, err)
	defer pool.Close()
	rows, err := pool.Query(t.Context(), sql)
	must(t, err)
	defer rows.Close()
	for rows.Next() {
		must(t, rows.Scan(&value))
	}
	must(t, rows.Err())
	return value
}

func current(s *Service) *child {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.child
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeoutCause(t.Context(), time.Minute, errors.New("never happened: "+what))
	defer cancel()
	must(t, batch.Poll(ctx, longestPause, func() (bool, error) { return holds(), nil }))
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o700))
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func refused(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want one with %q", parts)
	}
	contains(t, err.Error(), parts...)
}
