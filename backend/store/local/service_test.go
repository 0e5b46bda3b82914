//go:build unix

package local

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRestartKeepsAddressAndData(t *testing.T) {
	eachKind(t, func(t *testing.T, k kind) {
		s := k.mustStart(t, t.TempDir())
		url := s.URL()
		k.remember(t, url, "第一名")
		for _, end := range []func() error{s.Kill, s.Stop} {
			must(t, end())
			must(t, end())
			equal(t, "answers when down", s.probe(t.Context()) == nil, false)
			must(t, s.Restart(t.Context()))
			equal(t, "URL", s.URL(), url)
			equal(t, "data", k.recall(t, url), "第一名")
		}

		running := current(s)
		must(t, s.Restart(t.Context()))
		equal(t, "child after a needless Restart", current(s), running)

		must(t, s.Stop())
		contains(t, s.home.logTail(), k.farewell)
		equal(t, "socket directory exists", exists(s.sockets.path), false)
	})
}

func TestAwkwardClosedDirectory(t *testing.T) {
	t.Chdir(t.TempDir())
	dir := filepath.Join("年会 data, 'quoted' $HOME 100% [a]", strings.Repeat("deep", 40))
	must(t, os.MkdirAll(dir, 0o700))
	for _, k := range kinds {
		s := k.mustStart(t, dir)
		k.remember(t, s.URL(), "kept")
		equal(t, "data", k.recall(t, s.URL()), "kept")
		for _, path := range []string{filepath.Dir(dir), dir, filepath.Join(dir, k.name), s.sockets.path} {
			info, err := os.Stat(path)
			must(t, err)
			equal(t, "mode of "+path, info.Mode().Perm(), 0o700)
		}
	}
}

func TestSecondStartOnOneDirectoryIsRefused(t *testing.T) {
	eachKind(t, func(t *testing.T, k kind) {
		dir := t.TempDir()
		first := k.mustStart(t, dir)
		_, err := k.start(t.Context(), dir)
		refused(t, err, "in use by another Ladder")
		equal(t, "the first answers", first.probe(t.Context()) == nil, true)
	})
}

func TestContextBoundsOnlyTheStart(t *testing.T) {
	eachKind(t, func(t *testing.T, k kind) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		s, err := k.start(ctx, t.TempDir())
		must(t, err)
		t.Cleanup(func() { must(t, s.Stop()) })
		cancel()
		k.remember(t, s.URL(), "still up")

		must(t, s.Stop())
		equal(t, "cancelled", errors.Is(s.Restart(ctx), context.Canceled), true)
		equal(t, "answers", s.probe(t.Context()) == nil, false)
	})
}

func TestSocketDirectoryThatIsNotOursIsNotUsed(t *testing.T) {
	t.Parallel()
	s := redisKind.mustStart(t, t.TempDir())
	must(t, s.Stop())
	must(t, os.Symlink(t.TempDir(), s.sockets.path))
	t.Cleanup(func() { must(t, os.Remove(s.sockets.path)) })
	refused(t, s.Restart(t.Context()), s.sockets.path, "exists")
}

func supervise(t *testing.T, s *Service) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- s.Run(ctx) }()
	return func() {
		cancel()
		must(t, <-done)
	}
}

func TestRunRestartsTheDead(t *testing.T) {
	eachKind(t, func(t *testing.T, k kind) {
		s := k.mustStart(t, t.TempDir())
		k.remember(t, s.URL(), "kept")
		stop := supervise(t, s)
		for _, crash := range []func() error{current(s).cmd.Process.Kill, s.Kill} {
			before := current(s)
			must(t, crash())
			eventually(t, "a restart", func() bool { return current(s) != before })
			equal(t, "data", k.recall(t, s.URL()), "kept")
		}
		stop()
		equal(t, "answers after Run", s.probe(t.Context()) == nil, true)
	})
}

func TestRunLeavesTheStoppedAlone(t *testing.T) {
	t.Parallel()
	s := redisKind.mustStart(t, t.TempDir())
	defer supervise(t, s)()
	must(t, s.Kill())
	must(t, s.Stop())
	must(t, s.revive(t.Context()))
	equal(t, "child", current(s), nil)

	must(t, s.Restart(t.Context()))
	before := current(s)
	must(t, s.Kill())
	eventually(t, "supervision resumes", func() bool { return current(s) != before })
}

func TestRunLogsAndKeepsTrying(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	defer log.Close()
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(log, nil)))

	s := redisKind.mustStart(t, t.TempDir())
	defer supervise(t, s)()
	write(t, s.home.file("dump.rdb"), "not a dump of anything")
	must(t, s.Kill())
	eventually(t, "a failed restart", func() bool { return strings.Contains(read(t, log.Name()), "did not restart") })
	contains(t, read(t, log.Name()), "private service died", "service=redis", "signal: killed")

	must(t, os.Remove(s.home.file("dump.rdb")))
	eventually(t, "a restart", func() bool { return current(s).running() })
}
