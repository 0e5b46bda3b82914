//go:build unix

package local

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func fakePostgres(t *testing.T, version string, programs ...string) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for _, program := range programs {
		write(t, filepath.Join(dir, program), "#!/bin/sh\necho 'postgres (PostgreSQL) "+version+"'\n")
	}
	return dir
}

func TestFindPostgres(t *testing.T) {
	stray := fakePostgres(t, "18.1", "postgres")
	newer := fakePostgres(t, "17.2 (Homebrew)", "postgres", "initdb")
	older := fakePostgres(t, "14.9", "postgres", "initdb")
	linked := t.TempDir()
	must(t, os.Symlink(filepath.Join(newer, "postgres"), filepath.Join(linked, "postgres")))
	dirs, cluster := []string{stray, linked, older}, t.TempDir()

	got, err := findPostgres(t.Context(), dirs, cluster)
	must(t, err)
	equal(t, "for a new cluster", got, newer)

	_, err = findPostgres(t.Context(), []string{stray}, cluster)
	refused(t, err, "not installed", " install postgresql", "postgres.url")

	write(t, filepath.Join(cluster, "PG_VERSION"), "14\n")
	got, err = findPostgres(t.Context(), dirs, cluster)
	must(t, err)
	equal(t, "for a cluster made by 14", got, older)

	write(t, filepath.Join(cluster, "PG_VERSION"), "13\n")
	_, err = findPostgres(t.Context(), dirs, cluster)
	refused(t, err, "made by PostgreSQL 13", installCommand("postgresql-13", "postgresql@13"))
}

func TestPostgresIsFoundOffThePath(t *testing.T) {
	t.Setenv("PATH", "/first")
	t.Chdir(t.TempDir())
	for _, dir := range []string{"9/bin", "15/bin", "17/bin"} {
		must(t, os.MkdirAll(dir, 0o700))
	}
	defer func(places []string) { postgresPlaces = places }(postgresPlaces)
	postgresPlaces = []string{"*/bin"}
	if got, want := postgresDirs(), []string{"/first", "17/bin", "15/bin", "9/bin"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMissingRedisNamesTheCommand(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := StartRedis(t.Context(), t.TempDir())
	refused(t, err, " install redis", "redis.url")
}
