package live_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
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
	"ladder/backend/backendtest/coretest"
	"ladder/backend/boards"
	"ladder/backend/live"
	"ladder/backend/live/livetest"
	"ladder/backend/ranking"
)

const (
	gameID = "race"
	never  = time.Hour
)

// eager pushes quickly, and does nothing that a test has not asked for.
var eager = live.Timing{
	Push: 2 * time.Millisecond, Reconcile: never, DisconnectCheck: 20 * time.Millisecond, Ping: never, WriteTimeout: never, ResumeWindow: never,
}

// rig is a hub over a real core with one game, behind a server of its own.
type rig struct {
	t       testing.TB
	options live.Options
	hub     atomic.Pointer[live.Hub]
	core    *coretest.Core
	boards  *meteredBoards
	meters  *backend.Meters
	// deaf loses the announcements of changes.
	deaf atomic.Bool

	server, secure *httptest.Server
}

func newRig(t testing.TB, adjust ...func(*live.Options)) *rig {
	game := ranking.NewGame(gameID, "UTC", backendtest.Epoch)
	game.ScoreType, game.Ties = backend.Latest, backend.SharedRank
	core := coretest.New(t, game)
	r := &rig{t: t, core: core, boards: &meteredBoards{Boards: core.Boards}, meters: &core.Meters}
	core.Followers.OnChange(func(gameID string) {
		if hub := r.hub.Load(); hub != nil && !r.deaf.Load() {
			hub.Changed(gameID)
		}
	})
	r.options = live.Options{
		Games: core.Followers, Boards: r.boards, Clock: core.Clock.Now, Meters: r.meters, Timing: eager, MaxStreams: 100_000, Resumable: true,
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
	var watch live.Subscription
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

func urlOf(server *httptest.Server, watch live.Subscription) string {
	watch.GameID = gameID
	encoded, _ := json.Marshal(watch) //nolint:staticcheck // its Format, which holds functions, is nil in these tests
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

func (r *rig) tryWatch(watch live.Subscription) (*livetest.Stream, error) {
	return livetest.TryOpen(r.t, clientOf(r.server), urlOf(r.server, watch))
}

func (r *rig) watch(watch live.Subscription) *livetest.Stream {
	r.t.Helper()
	return livetest.Open(r.t, clientOf(r.server), urlOf(r.server, watch))
}

// transport opens a stream in one of the ways that the hub writes differently.
type transport func(*rig, live.Subscription) *livetest.Stream

var transports = map[string]transport{
	"events": (*rig).watch,
	"events over TLS": func(r *rig, watch live.Subscription) *livetest.Stream {
		return livetest.Open(r.t, clientOf(r.secure), urlOf(r.secure, watch))
	},
	"WebSocket": func(r *rig, watch live.Subscription) *livetest.Stream {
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
func (r *rig) crowd(count int, watchOf func(i int) live.Subscription) []*livetest.Stream {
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

func draft(userID string, score int) ranking.Draft {
	return ranking.Draft{UserID: userID, Name: userID, Score: strconv.Itoa(score)}
}

// submit returns once the scores are ranked.
func (r *rig) submit(drafts ...ranking.Draft) {
	r.t.Helper()
	receipts := r.core.Play(drafts...)
	if !r.deaf.Load() {
		r.hub.Load().Scored(gameID, receipts)
	}
}

func (r *rig) play(userID string, score int) {
	r.t.Helper()
	r.submit(draft(userID, score))
}

// bulkyTop is the length of the table that upheave rewrites.
const bulkyTop = 40

// upheave changes every row of a table whose rows are long, which makes even its delta large.
func (r *rig) upheave(score int) {
	drafts := make([]ranking.Draft, bulkyTop)
	for i := range drafts {
		drafts[i] = draft(strings.Repeat("名", 100)+strconv.Itoa(i), score)
	}
	r.submit(drafts...)
}

func (r *rig) freeze(frozen bool) {
	_, err := r.core.Organiser.SetState(r.t.Context(), gameID, &frozen, nil)
	require.NoError(r.t, err)
}

// table reads the board without the hub.
func (r *rig) table(top int) (m livetest.Message) {
	table, err := r.core.Boards.Table(r.t.Context(), boards.View{GameID: gameID}, boards.Page{Size: top})
	require.NoError(r.t, err)
	encoded, err := json.Marshal(table)
	require.NoError(r.t, err)
	require.NoError(r.t, json.Unmarshal(encoded, &m))
	return m
}

// meteredBoards counts the hub's reads, and can fail or hold them.
type meteredBoards struct {
	live.Boards
	down             atomic.Bool
	tables, failures atomic.Int64
	// gate holds look-ups of standings while it is locked.
	gate sync.Mutex
	// afterNextTable runs once, between the read of a table and its return.
	afterNextTable atomic.Pointer[func()]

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

func (b *meteredBoards) Table(ctx context.Context, view boards.View, page boards.Page) (boards.Table, error) {
	if err := b.check(); err != nil {
		return boards.Table{}, err
	}
	defer b.tables.Add(1)
	table, err := b.Boards.Table(ctx, view, page)
	if do := b.afterNextTable.Swap(nil); do != nil {
		(*do)()
	}
	return table, err
}

func (b *meteredBoards) Standings(ctx context.Context, view boards.View, userIDs []string) ([]*boards.Standing, error) {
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

func withPlayer(userID string, top int) live.Subscription {
	return live.Subscription{Top: top, UserID: userID}
}
