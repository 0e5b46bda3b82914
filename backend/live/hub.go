// Package live pushes boards to their subscribers.
//
// A topic is one board in one format. When the board changes:
//
//  1. the topic's reader reads it once;
//  2. each of its feeds, one for each length of table in use, makes a table of that and gives it an id;
//  3. an update encodes the table once for all the subscribers who need the same bytes;
//  4. each subscriber's stream writes them without blocking;
//  5. the topic's standings look up the ranks of the players who are watched, in batches.
//
// Locks are taken in the order hub, topic, then standings or stream. None is held while waiting for a
// peer, and only a reader's is held while waiting for a store.
package live

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/calendar"
	"ladder/backend/follower"
	"ladder/backend/intake"
)

var (
	errFull = backend.Define(backend.Unavailable, "too_many_streams",
		"this server has as many live streams as it allows; try again shortly", "实时连接数已达上限，请稍后重试")
	errStopping = backend.Define(backend.Unavailable, "unavailable",
		"the server is stopping; try again shortly", "服务器正在停止，请稍后重试")
)

// Timing holds the hub's intervals.
type Timing struct {
	Push            time.Duration // the least time between two pushes of a board
	Reconcile       time.Duration // how often a board is read although no change was announced
	DisconnectCheck time.Duration // how often streams are checked for peers that left
	Ping            time.Duration
	WriteTimeout    time.Duration // how long a peer may read nothing of what waits for it
	ResumeWindow    time.Duration // how long a feed with no subscribers can still be resumed
}

// Paced returns the usual intervals, each passed through scale.
func Paced(scale func(time.Duration) time.Duration) Timing {
	return Timing{
		Push: scale(200 * time.Millisecond), Reconcile: scale(3 * time.Second), DisconnectCheck: scale(2 * time.Second),
		Ping: scale(15 * time.Second), WriteTimeout: scale(5 * time.Minute), ResumeWindow: scale(5 * time.Minute),
	}
}

// Boards is the part of boards.Service that streams are read from.
type Boards interface {
	Table(ctx context.Context, view boards.View, page boards.Page) (boards.Table, error)
	Standings(ctx context.Context, view boards.View, userIDs []string) ([]*boards.Standing, error)
}

// Options wire a Hub.
type Options struct {
	Games  *follower.Service
	Boards Boards
	Clock  backend.Clock
	Meters *backend.Meters
	Timing Timing

	MaxStreams int
	// MaxBacklog is how many bytes may wait for all slow peers together. 0 is the usual amount.
	MaxBacklog int64
	// Resumable allows ids and deltas, in the formats that have them.
	Resumable bool
}

// Hub holds the streams of one instance.
type Hub struct {
	options Options
	life    context.Context
	stop    context.CancelFunc
	work    sync.WaitGroup
	// slots has one taken for each stream that is open or opening.
	slots *semaphore.Weighted
	// lookups limits how many standings all topics together look up.
	lookups *rate.Limiter
	// credentials counts the times that one may have stopped working.
	credentials atomic.Int64
	backlog     backlog

	mu        sync.RWMutex
	games     map[string]*watchedGame
	idleFeeds []*feed // those with no subscribers, oldest first
}

// watchedGame holds the topics of one game.
type watchedGame struct {
	topics map[topicKey]*topic // guarded by the hub's lock
	online atomic.Int64        // the streams of all of them
}

// New returns a hub that is at work until it is closed.
func New(options Options) *Hub {
	h := &Hub{
		options: options,
		slots:   semaphore.NewWeighted(int64(options.MaxStreams)),
		lookups: rate.NewLimiter(rate.Limit(lookupsPerPush/options.Timing.Push.Seconds()), lookupBatch),
		games:   map[string]*watchedGame{},
	}
	h.life, h.stop = context.WithCancel(context.Background())
	h.work.Go(h.run)
	return h
}

// run does the hub's periodic work.
func (h *Hub) run() {
	timing := h.options.Timing
	check, ping, expire := time.Tick(timing.DisconnectCheck), time.Tick(timing.Ping), time.Tick(timing.ResumeWindow)
	for {
		select {
		case <-h.life.Done():
			return
		case <-check:
			h.eachStream((*stream).closeIfDisconnected)
		case <-ping:
			h.eachStream((*stream).ping)
			h.credentials.Add(1) // a token may have expired
		case <-expire:
			h.expireFeeds()
		}
	}
}

// Close cuts every stream, whatever it still had to write.
func (h *Hub) Close() error {
	h.mu.Lock() // so that no topic is starting
	h.stop()
	h.mu.Unlock()
	h.eachStream((*stream).close)
	h.work.Wait()
	return nil
}

// eachStream calls do without the hub's lock, which closing a stream takes.
func (h *Hub) eachStream(do func(*stream)) {
	var subscribers []*subscriber
	h.mu.RLock()
	for _, game := range h.games {
		for _, t := range game.topics {
			subscribers = append(subscribers, t.listSubscribers()...)
		}
	}
	h.mu.RUnlock()
	for _, sub := range subscribers {
		do(sub.stream)
	}
}

func (h *Hub) eachTopic(gameID string, do func(*topic)) {
	h.mu.RLock()
	defer h.mu.RUnlock()
	if game := h.games[gameID]; game != nil {
		for _, t := range game.topics {
			do(t)
		}
	}
}

// Changed announces that a game's boards or settings may have changed. It does not block.
func (h *Hub) Changed(gameID string) { h.eachTopic(gameID, (*topic).noteChange) }

// Scored tells the hub who has just submitted, so that they hear of their new standing first.
func (h *Hub) Scored(gameID string, receipts []intake.Receipt) {
	h.eachTopic(gameID, func(t *topic) {
		if t.standings.noteScorers(receipts) {
			t.noteChange()
		}
	})
}

// Snapshot returns the message that a new stream would start with.
func (h *Hub) Snapshot(ctx context.Context, subscription Subscription) (json.RawMessage, error) {
	sub, err := h.subscribe(ctx, subscription)
	if err != nil {
		return nil, err
	}
	defer sub.unsubscribe()
	sub.topic.mu.Lock()
	defer sub.topic.mu.Unlock()
	return sub.topic.firstUpdate(sub.feed).message(encoding{}).data, nil
}

// Audience counts the streams of one board.
type Audience struct {
	GameID    string             `json:"game_id"`
	Dimension calendar.Dimension `json:"dimension"`
	Watchers  int                `json:"watchers"`
}

// Audiences lists the boards that are being watched on this instance.
func (h *Hub) Audiences() []Audience {
	h.mu.RLock()
	defer h.mu.RUnlock()
	audiences := []Audience{}
	for _, gameID := range slices.Sorted(maps.Keys(h.games)) {
		counts := map[calendar.Dimension]int{}
		for key, t := range h.games[gameID].topics {
			counts[key.dimension] += len(t.listSubscribers())
		}
		for _, dimension := range slices.Sorted(maps.Keys(counts)) {
			if counts[dimension] > 0 {
				audiences = append(audiences, Audience{gameID, dimension, counts[dimension]})
			}
		}
	}
	return audiences
}

// admit does all that could refuse a new stream, while the refusal can still be an HTTP reply. The caller
// must then call open, or else cancel.
func (h *Hub) admit(ctx context.Context, subscription Subscription) (*subscriber, error) {
	if !h.slots.TryAcquire(1) {
		h.options.Meters.Refused.Add(1)
		return nil, errFull
	}
	sub, err := h.subscribe(ctx, subscription)
	if err != nil {
		h.slots.Release(1)
	}
	return sub, err
}

func (h *Hub) cancel(sub *subscriber) {
	sub.unsubscribe()
	h.slots.Release(1)
}

// open starts the stream of a subscriber that was admitted.
func (h *Hub) open(r *http.Request, peer peer, sub *subscriber, subscription Subscription) *stream {
	s := &stream{hub: h, peer: peer, language: r.Header.Get("Accept-Language")}
	h.options.Meters.Watchers.Add(1)
	sub.attach(s, subscription)
	return s
}

// signal wakes the receiver of a channel that has room for one.
func signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
