//go:build unix

package local

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ladder/backend/lib/batch"
)

func TestPostgresSettingsIgnoreTheEnvironment(t *testing.T) {
	for name, value := range map[string]string{"PGPORT": "1", "PGDATA": "/nowhere", "LC_ALL": "no_SUCH.locale"} {
		t.Setenv(name, value)
	}
	s := postgresKind.mustStart(t, t.TempDir())
	for name, want := range map[string]string{
		"server_encoding": "UTF8", "fsync": "on", "synchronous_commit": "on", "listen_addresses": "",
	} {
		equal(t, name, query(t, s.URL(), "SHOW "+name), want)
	}
	query(t, s.URL(), "CREATE DATABASE another")
}

func TestInterruptedInitdbIsRedone(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cluster := filepath.Join(dir, "postgres", clusterDir)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		_ = batch.Poll(ctx, longestPause, func() (bool, error) { return exists(filepath.Join(cluster+".new", "PG_VERSION")), nil })
	}()
	_, err := StartPostgres(ctx, dir)
	equal(t, "cancelled", errors.Is(err, context.Canceled), true)
	equal(t, "cluster exists", exists(cluster), false)

	equal(t, "reply", query(t, postgresKind.mustStart(t, dir).URL(), "SELECT 'up'"), "up")
}

// The stranger runs as PostgreSQL's own user, the case in which PostgreSQL takes it for a server.
func TestReusedProcessIDIsLeftAlone(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := postgresKind.mustStart(t, dir)
	must(t, s.Kill())

	stranger := exec.Command("cat")
	stranger.SysProcAttr = processAttributes(0, s.sockets.user)
	input, err := stranger.StdinPipe()
	must(t, err)
	must(t, stranger.Start())
	for _, path := range []string{filepath.Join(s.home.file(clusterDir), "postmaster.pid"), s.server.socket(s.sockets.path) + ".lock"} {
		_, rest, _ := strings.Cut(read(t, path), "\n")
		write(t, path, fmt.Sprintf("%d\n%s", stranger.Process.Pid, rest))
	}

	must(t, s.Restart(t.Context()))
	must(t, input.Close())
	must(t, stranger.Wait())
}

func TestServerStartedByHandIsRespected(t *testing.T) {
	t.Parallel()
	s := postgresKind.mustStart(t, t.TempDir())
	must(t, s.Stop())

	socketDir, err := os.MkdirTemp("/tmp", "by-hand-")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(socketDir)) })
	must(t, s.sockets.user.take(socketDir))
	cmd, err := s.server.prepare(t.Context(), s.home, socketDir)
	must(t, err)
	byHand, err := spawn(&home{path: t.TempDir()}, cmd)
	must(t, err)
	t.Cleanup(func() { must(t, byHand.stop()) })
	eventually(t, "a start by hand", func() bool { return strings.Contains(byHand.home.logTail(), "ready to accept") })

	refused(t, s.Restart(t.Context()), `"postmaster.pid" already exists`)
	equal(t, "reply", query(t, s.server.url(socketDir), "SELECT 'up'"), "up")
}

func TestCopiedDirectoryStarts(t *testing.T) {
	t.Parallel()
	original, backup := t.TempDir(), t.TempDir()
	s := postgresKind.mustStart(t, original)
	postgresKind.remember(t, s.URL(), "kept")
	must(t, s.Stop())
	must(t, os.CopyFS(backup, os.DirFS(original))) // keeps neither owners nor modes
	equal(t, "data", postgresKind.recall(t, postgresKind.mustStart(t, backup).URL()), "kept")
}

func TestDamagedClusterIsReportedAndKept(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	precious := filepath.Join(dir, "postgres", clusterDir, "base", "1")
	write(t, precious, "rows")
	_, err := StartPostgres(t.Context(), dir)
	refused(t, err, "postgres ended", logFile, "postgresql.conf")
	equal(t, "file", read(t, precious), "rows")
}
