package live_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/store/files"
	"ladder/backend/store/journal"
	"ladder/backend/live"
	"ladder/backend/live/livetest"
	"ladder/backend/store/memory"
	"ladder/backend/organiser"
	"ladder/backend/ranking"
	"ladder/backend/scores"
)

const (
	gameID = "race"
	never  = time.Hour
)

// eager pushes quickly, and does nothing that a test has not asked for.
var eager = live.Timing{
	Gap: 2 * time.Millisecond, Reconcile: never, RollCall: 20 * time.Millisecond, Ping: never, Patience: never, Memory: never,
}

// rig is a hub over a real scores service with one game, behind a server of its own.
type rig struct {
	t       testing.TB
	options live.Options
	hub     atomic.Pointer[live.Hub]
	scores  *scores.Service
	control *organiser.Service
	boards  *meteredBoards
	meters  backend.Meters
	// deaf loses the announcements of changes.
	deaf atomic.Bool

	server, secure *httptest.Server
}

func newRig(t testing.TB, adjust ...func(*live.Options)) *rig {
	dir, clock := t.TempDir(), new(backendtest.Clock)
	wal, err := journal.Open(filepath.Join(dir, "journal.db"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, wal.Close()) })
	log, err := files.Open(dir, wal)
	require.NoError(t, err)
	game := ranking.NewGame(gameID, "UTC", clock.Now())
	game.ScoreType, game.Ties = backend.Latest, backend.SharedRank
	require.NoError(t, log.Create(t.Context(), ranking.FirstRecord(game)))

	r := &rig{t: t}
	r.scores = scores.New(scores.Options{
		Log: log, Ranks: memory.New(), Clock: clock.Now, Meters: &r.meters, Periods: true,
		ReadWait: backendtest.Patience, RankWait: backendtest.Patience,
		Changed: func(gameID string) {
			if hub := r.hub.Load(); hub != nil && !r.deaf.Load() {
				hub.Changed(gameID)
			}
		},
	})
	t.Cleanup(func() { require.NoError(t, r.scores.Close()) })
	r.control, r.boards = organiser.New(r.scores, log, clock.Now), &meteredBoards{Boards: r.scores}
	r.options = live.Options{
		Games: r.scores, Boards: r.boards, Clock: clock.Now, Meters: &r.meters, Timing: eager, MaxStreams: 100_000, Resumable: true,
	}
	for _, change := range adjust {
		change(&r.options)
	}
	r.table(1) // the ranks have started before there is a hub to tell
	r.restart()
	r.server, r.secure = httptest.NewServer(r), httptest.NewTLSServer(r)
	t.Cleanup(func() {
		r.server.Close()
		r.secure.Close()
		require.NoError(t, r.hub.Load().Close())
	})
	return r
}

// restart replaces the hub with one that remembers nothing.
func (r *rig) restart() {
	if old := r.hub.Swap(live.New(r.options)); old != nil {
		require.NoError(r.t, old.Close())
	}
}

func (r *rig) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	var watch backend.Watch
	serve := r.hub.Load().ServeEvents
	if request.Header.Get("Upgrade") != "" {
		serve = r.hub.Load().ServeSocket
	}
	err := json.Unmarshal([]byte(request.FormValue("watch")), &watch)
	if err == nil {
		err = serve(w, request, watch)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	}
}

func urlOf(server *httptest.Server, watch backend.Watch) string {
	watch.GameID = gameID
	encoded, _ := json.Marshal(watch)
	return server.URL + "?watch=" + url.QueryEscape(string(encoded))
}

// clientOf has a small receive buffer, so that a watcher who stops reading is soon felt.
func clientOf(server *httptest.Server) *http.Client {
	transport := server.Client().Transport.(*http.Transport).Clone()
	transport.DisableKeepAlives = true
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return conn, conn.(*net.TCPConn).SetReadBuffer(128 << 10)
	}
	return &http.Client{Transport: transport}
}

func (r *rig) tryWatch(watch backend.Watch) (*livetest.Stream, error) {
	return livetest.TryOpen(r.t, clientOf(r.server), urlOf(r.server, watch))
}

func (r *rig) watch(watch backend.Watch) *livetest.Stream {
	r.t.Helper()
	return livetest.Open(r.t, clientOf(r.server), urlOf(r.server, watch))
}

// transport opens a stream in one of the ways that the hub writes differently.
type transport func(*rig, backend.Watch) *livetest.Stream

var transports = map[string]transport{
	"events": (*rig).watch,
	"events over TLS": func(r *rig, watch backend.Watch) *livetest.Stream {
		return livetest.Open(r.t, clientOf(r.secure), urlOf(r.secure, watch))
	},
	"WebSocket": func(r *rig, watch backend.Watch) *livetest.Stream {
		return livetest.Dial(r.t, clientOf(r.server), urlOf(r.server, watch))
	},
}

func eachTransport(t *testing.T, test func(*testing.T, transport)) {
	t.Parallel()
	for name, open := range transports {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, open)
		})
	}
}

// crowd opens many streams at once.
func (r *rig) crowd(count int, watchOf func(i int) backend.Watch) []*livetest.Stream {
	streams := make([]*livetest.Stream, count)
	var openers errgroup.Group
	openers.SetLimit(100)
	for i := range streams {
		openers.Go(func() (err error) {
			streams[i], err = r.tryWatch(watchOf(i))
			return err
		})
	}
	require.NoError(r.t, openers.Wait())
	return streams
}

func (r *rig) awaitWatchers(count int) {
	r.t.Helper()
	backendtest.Until(r.t, fmt.Sprint(count, " streams are open"), func() bool { return r.meters.Watchers.Load() == int64(count) })
}

func draft(userID string, score int) backend.Draft {
	return backend.Draft{UserID: userID, Name: userID, Score: strconv.Itoa(score)}
}

// submit returns once the scores are ranked.
func (r *rig) submit(drafts ...backend.Draft) {
	r.t.Helper()
	var intake backend.Intake = r.scores
	if !r.deaf.Load() {
		intake = r.hub.Load().Noticing(intake)
	}
	_, err := intake.Submit(r.t.Context(), backend.Submission{
		GameID: gameID, Drafts: drafts, Caller: backend.Caller{Role: backend.RoleAdmin}, Wait: true,
	})
	require.NoError(r.t, err)
}

func (r *rig) play(userID string, score int) {
	r.t.Helper()
	r.submit(draft(userID, score))
}

// bulkyTop is the length of the table that upheave rewrites.
const bulkyTop = 40

// upheave changes every row of a table whose rows are long, which makes even its delta large.
func (r *rig) upheave(score int) {
	drafts := make([]backend.Draft, bulkyTop)
	for i := range drafts {
		drafts[i] = draft(strings.Repeat("名", 100)+strconv.Itoa(i), score)
	}
	r.submit(drafts...)
}

func (r *rig) freeze(frozen bool) {
	_, err := r.control.SetState(r.t.Context(), gameID, &frozen, nil)
	require.NoError(r.t, err)
}

// table reads the board without the hub.
func (r *rig) table(top int) (m livetest.Message) {
	table, err := r.scores.Table(r.t.Context(), backend.View{GameID: gameID}, backend.Page{Size: top})
	require.NoError(r.t, err)
	encoded, err := json.Marshal(table)
	require.NoError(r.t, err)
	require.NoError(r.t, json.Unmarshal(encoded, &m))
	return m
}

// meteredBoards counts the hub's reads, and can fail or hold them.
type meteredBoards struct {
	backend.Boards
	down             atomic.Bool
	tables, failures atomic.Int64
	// gate holds look-ups of standings while it is locked.
	gate sync.Mutex

	mu      sync.Mutex
	lookups [][]string
}

func (b *meteredBoards) check() error {
	if b.down.Load() {
		b.failures.Add(1)
		return backend.ErrCatchingUp
	}
	return nil
}

func (b *meteredBoards) Table(ctx context.Context, view backend.View, page backend.Page) (backend.Table, error) {
	if err := b.check(); err != nil {
		return backend.Table{}, err
	}
	defer b.tables.Add(1)
	return b.Boards.Table(ctx, view, page)
}

func (b *meteredBoards) Standings(ctx context.Context, view backend.View, userIDs []string) ([]*backend.Standing, error) {
	b.mu.Lock()
	b.lookups = append(b.lookups, userIDs)
	b.mu.Unlock()
	b.gate.Lock()
	defer b.gate.Unlock()
	if err := b.check(); err != nil {
		return nil, err
	}
	return b.Boards.Standings(ctx, view, userIDs)
}

func (b *meteredBoards) batches() [][]string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.lookups)
}

func withPlayer(userID string, top int) backend.Watch {
	return backend.Watch{Top: top, Player: backend.Person{UserID: userID}}
}
