// Package live pushes boards to their watchers.
//
//	a change → its group reads the board once → a feed numbers the table → an edition encodes it once
//	         → each watcher's stream writes it without blocking
//
// Locks are taken in the order hub, group, then standings or stream. None is held while waiting for a
// peer, and only a group's turn to read is held while waiting for a store.
package live

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/calendar"
	"ladder/backend/follower"
	"ladder/backend/lib/batch"
)

var (
	errFull = backend.Define(backend.Unavailable, "too_many_streams",
		"this server has as many live streams as it allows; try again shortly", "实时连接数已达上限，请稍后重试")
	errStopping = backend.Define(backend.Unavailable, "unavailable",
		"the server is stopping; try again shortly", "服务器正在停止，请稍后重试")
)

// Timing holds the hub's intervals.
type Timing struct {
	Gap       time.Duration // the least time between two pushes of a board
	Reconcile time.Duration // how often a board is read although no change was announced
	RollCall  time.Duration // how often streams are checked for peers that left
	Ping      time.Duration
	Patience  time.Duration // how long a peer may read nothing of what waits for it
	Memory    time.Duration // how long a feed that nobody watches can still be resumed
}

// Paced returns the usual intervals, each passed through scale.
func Paced(scale func(time.Duration) time.Duration) Timing {
	return Timing{
		Gap: scale(200 * time.Millisecond), Reconcile: scale(3 * time.Second), RollCall: scale(2 * time.Second),
		Ping: scale(15 * time.Second), Patience: scale(5 * time.Minute), Memory: scale(5 * time.Minute),
	}
}

// Boards is the part of boards.Service that streams are read from.
type Boards interface {
	Table(ctx context.Context, view boards.View, page boards.Page) (boards.Table, error)
	Standings(ctx context.Context, view boards.View, people []backend.Person) ([]*boards.Standing, error)
}

// Options wire a Hub.
type Options struct {
	Games  *follower.Service
	Boards Boards
	Clock  backend.Clock
	Meters *backend.Meters
	Timing

	MaxStreams int
	// Resumable allows ids and deltas, in the formats that have them.
	Resumable bool
}

// Hub implements backend.Live.
type Hub struct {
	Options
	life context.Context
	stop context.CancelFunc
	work sync.WaitGroup
	// lookups is the allowance of own-rank look-ups that all groups share.
	lookups *rate.Limiter

	mu      sync.RWMutex
	places  int // taken by streams that are open or opening
	streams map[*stream]struct{}
	rooms   map[string]*room
	resting map[feedKey]*feed
}

// New returns a hub that is at work until it is closed.
func New(options Options) *Hub {
	h := &Hub{
		Options: options,
		lookups: rate.NewLimiter(rate.Limit(lookupsPerGap/options.Gap.Seconds()), lookupBatch),
		streams: map[*stream]struct{}{}, rooms: map[string]*room{}, resting: map[feedKey]*feed{},
	}
	h.life, h.stop = context.WithCancel(context.Background())
	h.every(h.RollCall, h.callRoll)
	h.every(h.Ping, h.ping)
	h.every(h.Memory, h.forgetFeeds)
	return h
}

func (h *Hub) every(interval time.Duration, chore func()) {
	h.work.Go(func() {
		_ = batch.Every(h.life, interval, "tend the streams", func(context.Context) error {
			chore()
			return nil
		})
	})
}

// Close cuts every stream, whatever it still had to write.
func (h *Hub) Close() error {
	h.mu.Lock()
	h.stop()
	h.mu.Unlock()
	for _, s := range h.allStreams() {
		s.close()
	}
	h.work.Wait()
	return nil
}

// Changed announces that a game's boards or settings may have changed. It does not block.
func (h *Hub) Changed(gameID string) { h.eachGroup(gameID, (*group).noteChange) }

func (h *Hub) eachGroup(gameID string, do func(*group)) {
	h.mu.RLock()
	defer h.mu.RUnlock()
	if room := h.rooms[gameID]; room != nil {
		for _, g := range room.groups {
			do(g)
		}
	}
}

// Snapshot implements backend.Live.
func (h *Hub) Snapshot(ctx context.Context, watch Watch) (json.RawMessage, error) {
	w, err := h.seat(ctx, watch)
	if err != nil {
		return nil, err
	}
	defer w.leave()
	w.group.mu.Lock()
	defer w.group.mu.Unlock()
	return w.group.editionOf(w.feed).messageFor(audience{}).data, nil
}

// Groups implements backend.Live.
func (h *Hub) Groups() []WatchGroup {
	h.mu.RLock()
	defer h.mu.RUnlock()
	var groups []WatchGroup
	for gameID, room := range h.rooms {
		audiences := map[calendar.Dimension]int{}
		for _, g := range room.groups {
			audiences[g.dimension] += g.audience()
		}
		for dimension, watchers := range audiences {
			if watchers > 0 {
				groups = append(groups, WatchGroup{GameID: gameID, Dimension: dimension, Watchers: watchers})
			}
		}
	}
	slices.SortFunc(groups, func(a, b WatchGroup) int {
		return cmp.Or(cmp.Compare(a.GameID, b.GameID), cmp.Compare(a.Dimension, b.Dimension))
	})
	return groups
}

// open starts a stream on the peer that connect returns. It calls connect only once nothing is left
// that could refuse the request.
func (h *Hub) open(ctx context.Context, watch Watch, language string, connect func() (peer, error)) (*stream, error) {
	if err := h.takePlace(); err != nil {
		return nil, err
	}
	w, err := h.seat(ctx, watch)
	if err != nil {
		h.freePlace(nil)
		return nil, err
	}
	peer, err := connect()
	if err != nil {
		w.leave()
		h.freePlace(nil)
		return nil, err
	}
	s := &stream{hub: h, peer: peer, language: language}
	h.Meters.Watchers.Add(1)
	s.send(peer.greeting())
	h.mu.Lock()
	if !s.isClosed() {
		h.streams[s] = struct{}{}
	}
	h.mu.Unlock()
	if h.life.Err() != nil {
		s.close()
	}
	w.attach(s, watch)
	return s, nil
}

func (h *Hub) takePlace() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.places >= h.MaxStreams {
		h.Meters.Refused.Add(1)
		return errFull
	}
	h.places++
	return nil
}

// freePlace gives back the place of a stream, or with nil of one that never opened.
func (h *Hub) freePlace(s *stream) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.places--
	delete(h.streams, s)
}

func (h *Hub) allStreams() []*stream {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return slices.AppendSeq(make([]*stream, 0, len(h.streams)), maps.Keys(h.streams))
}

func (h *Hub) callRoll() {
	for _, s := range h.allStreams() {
		if s.peer.hasLeft() {
			s.close()
		}
	}
}

func (h *Hub) ping() {
	for _, s := range h.allStreams() {
		s.ping()
	}
}

// signal wakes the receiver of a channel that has room for one.
func signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
