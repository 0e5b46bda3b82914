package live

import (
	"context"
	"errors"
	"log/slog"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/calendar"
	"ladder/backend/lib/batch"
)

const (
	// streamsPerDelay is how many streams add one more push interval to the wait before news is sent.
	streamsPerDelay = 1500
	// minPerWriter is the least number of subscribers that are worth a goroutine of their own in a broadcast.
	minPerWriter = 1000
	// lookupsPerGroup is what a read of a group's board takes from the hub's allowance of look-ups.
	lookupsPerGroup = 4
)

type topicKey struct {
	gameID    string
	gameKey   backend.GameKey
	dimension calendar.Dimension
	group     backend.Group
	format    *Format
}

func (k topicKey) view() boards.View {
	return boards.View{GameID: k.gameID, Dimension: k.dimension, Group: k.group, Compare: k.format.Compare}
}

// topic pushes one board to its subscribers. It exists only while it has any.
type topic struct {
	key       topicKey
	hub       *Hub
	game      *watchedGame
	reader    reader
	standings *standings
	life      context.Context
	stop      context.CancelFunc

	changes atomic.Int64 // announced so far
	changed chan struct{}
	hasNews chan struct{}
	// told is the state of the game that subscribers last heard of. Only run uses it.
	told gameState

	mu          sync.Mutex
	subscribers []*subscriber // those that are attached to a stream
	feeds       map[int]*feed // by length; 0 is for those who watch only a standing
}

func (h *Hub) startTopic(game *watchedGame, key topicKey) *topic {
	t := &topic{
		key: key, hub: h, game: game, feeds: map[int]*feed{},
		changed: make(chan struct{}, 1), hasNews: make(chan struct{}, 1),
	}
	t.life, t.stop = context.WithCancel(h.life)
	t.reader.topic = t
	t.standings = newStandings(t)
	h.work.Go(t.run)
	h.work.Go(t.standings.run)
	return t
}

func (t *topic) noteChange() {
	t.changes.Add(1)
	signal(t.changed)
}

// noteNews takes in that there is something less urgent than a table to tell everyone: another online count,
// or that the game has changed.
func (t *topic) noteNews() { signal(t.hasNews) }

func (t *topic) listSubscribers() []*subscriber {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.subscribers)
}

// longestFeed returns how many rows the topic needs.
func (t *topic) longestFeed() (longest int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for top := range t.feeds {
		longest = max(longest, top)
	}
	return longest
}

// run pushes at once on a change, and then pauses for the push interval. News waits longer the more
// streams there are to tell.
func (t *topic) run() {
	timing := t.hub.options.Timing
	reconcile := time.Tick(timing.Reconcile)
	var newsDue <-chan time.Time
	for {
		var changed, sendNews bool
		select {
		case <-t.life.Done():
			return
		case <-t.hasNews:
			if newsDue == nil {
				newsDue = time.After(timing.Push * time.Duration(1+t.game.online.Load()/streamsPerDelay))
			}
			continue
		case <-newsDue:
			newsDue = nil
			sendNews = true
		case <-t.changed:
			changed = true
		case <-reconcile:
		}
		began := time.Now()
		sent, err := t.push(sendNews)
		if err != nil {
			t.fail(err)
			if sendNews {
				t.noteNews() // to try again
			}
		}
		if sent || changed {
			batch.Sleep(t.life, time.Until(began.Add(timing.Push)))
		}
	}
}

// push sends the board to every subscriber who lacks it, and reports whether any did.
func (t *topic) push(sendNews bool) (bool, error) {
	if t.key.group != backend.Everyone { // there may be a topic for each of thousands of groups
		if err := t.hub.lookups.WaitN(t.life, lookupsPerGroup); err != nil {
			return false, err
		}
	}
	if err := t.reader.refresh(0); err != nil {
		return false, err
	}
	t.mu.Lock()
	board := t.reader.latest.Load()
	subscribers := slices.Clone(t.subscribers)
	updates := make(map[*feed]*update, len(t.feeds))
	for top, f := range t.feeds {
		if top <= board.size { // or else its first subscriber is still waiting for a longer read
			updates[f] = t.newUpdate(f.advance(board))
		}
	}
	t.mu.Unlock()
	if err := t.checkPermits(subscribers); err != nil {
		return false, err
	}
	sent := broadcast(subscribers, updates, sendNews)
	t.tellOfChange(subscribers, board.state, sendNews)
	// This comes second, because after an outage a stream takes no standing until it has had the table.
	t.standings.noteRead(board)
	return sent, nil
}

// tellOfChange says that the game has changed, if it has: now if news is due, or else when it is.
func (t *topic) tellOfChange(subscribers []*subscriber, state gameState, isDue bool) {
	if state == t.told {
		return
	}
	if !isDue {
		t.noteNews()
		return
	}
	t.told = state
	changed := t.hub.changedMessage()
	for _, sub := range subscribers {
		sub.sendChanged(changed)
	}
}

// broadcast writes to a large audience from half of the processors, and leaves the rest to the scores.
func broadcast(subscribers []*subscriber, updates map[*feed]*update, sendOnline bool) bool {
	var sent atomic.Bool
	var writers sync.WaitGroup
	processors := max(1, runtime.GOMAXPROCS(0)/2)
	for share := range slices.Chunk(subscribers, max(minPerWriter, 1+len(subscribers)/processors)) {
		writers.Go(func() {
			for _, sub := range share {
				if sub.wantsTable() && sub.sendUpdate(updates[sub.feed], sendOnline) {
					sent.Store(true)
				}
			}
		})
	}
	writers.Wait()
	return sent.Load()
}

func (t *topic) newUpdate(table *table) *update {
	return &update{table: table, online: int(t.game.online.Load()), at: t.hub.options.Clock()}
}

// firstUpdate returns what a new subscriber starts with. The lock must be held.
func (t *topic) firstUpdate(f *feed) *update {
	before := f.latest()
	table := f.advance(t.reader.latest.Load())
	if table != before && f.refs > 1 {
		signal(t.changed) // the feed's other subscribers do not have this table yet
	}
	return t.newUpdate(table)
}

// fail ends the streams of a board that no longer exists. After any other error they are warned that what
// they have may be out of date, and wait for the board to return.
func (t *topic) fail(err error) {
	if t.life.Err() != nil {
		return
	}
	subscribers := t.listSubscribers()
	if problem, known := errors.AsType[*backend.Error](err); known && problem.Kind != backend.Unavailable {
		for _, sub := range subscribers {
			sub.stream.end(sub, problem)
		}
		return
	}
	slog.Debug("a watched board cannot be read", "game", t.key.gameID, "dimension", t.key.dimension, "error", err)
	t.standings.lastRead = &boardRead{} // so that every standing is sent again, changed or not
	t.told = gameState{}                // and pages read again
	for _, sub := range subscribers {
		sub.sendWarning()
	}
}
