package live

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unique"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/follower"
	"ladder/backend/lib/batch"
	"ladder/backend/ranking"
)

// readTimeout bounds one read of the boards.
const readTimeout = 5 * time.Second

// reader reads a topic's board, as seldom as it can.
type reader struct {
	topic  *topic
	latest atomic.Pointer[boardRead] // the last read that succeeded

	mu   sync.Mutex // held during a read
	last boardRead  // the last read, even if it failed
}

// boardRead is a board at one moment, already in JSON, or the failure to read it.
type boardRead struct {
	version version
	size    int // how many rows were asked for
	began   time.Time
	at      time.Time // by the hub's clock, which decides the period

	err    error
	state  gameState
	period string
	rows   []row
	fields []Field // all that is shown besides the rows
}

// looksLike reports whether two reads show the same.
func (b *boardRead) looksLike(other *boardRead) bool {
	return b.period == other.period && slices.Equal(b.rows, other.rows) && slices.Equal(b.fields, other.fields)
}

// version moves with every change to a game that this instance knows of.
type version struct {
	ranks   follower.Version
	changes int64
}

// row is a rank and who holds it. Entries are interned, so that the many tables of a feed share their
// memory, and are cheap to compare.
type row struct {
	rank  int
	entry unique.Handle[entry]
}

type entry struct {
	userID string
	json   string // an object that lacks the rank
}

// refresh makes sure that the latest read has at least size rows, and reflects all that happened before
// the call. Callers who wait together share one read, and its failure too.
func (r *reader) refresh(size int) error {
	t := r.topic
	asked := time.Now()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.last.size >= size && (r.last.began.After(asked) || r.lastIsFresh()) {
		return r.last.err
	}
	// The pause bounds the reads that a rush of new subscribers can cause.
	batch.Sleep(t.life, time.Until(r.last.began.Add(t.hub.options.Timing.Push/20)))

	next := boardRead{began: time.Now(), at: t.hub.options.Clock(), size: t.longestFeed()}
	next.err = r.read(&next)
	if t.life.Err() != nil {
		next.err = errStopping
	}
	r.last = next
	if next.err == nil {
		r.latest.Store(&next)
	}
	return next.err
}

// lastIsFresh trusts a read only for a short time, since a change made elsewhere may not be announced.
func (r *reader) lastIsFresh() bool {
	options := &r.topic.hub.options
	age := max(time.Since(r.last.began), options.Clock().Sub(r.last.at).Abs())
	if r.last.err != nil || age > options.Timing.Push/2 {
		return false
	}
	now, err := r.version()
	return err == nil && now == r.last.version
}

// version fails if the topic's game is gone, even if another has taken its id.
func (r *reader) version() (version, error) {
	t := r.topic
	ctx, cancel := context.WithTimeout(t.life, readTimeout)
	defer cancel()
	ranks, err := t.hub.options.Games.Version(ctx, t.key.gameID)
	if err == nil && ranks.Game != t.key.gameKey {
		err = backend.ErrUnknownGame
	}
	return version{ranks, t.changes.Load()}, err
}

// read fills in a read that has its size and time.
func (r *reader) read(board *boardRead) (err error) {
	t := r.topic
	board.version, err = r.version()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(t.life, readTimeout)
	defer cancel()
	table, err := t.hub.options.Boards.Table(ctx, t.key.view(), boards.Page{Size: board.size})
	if err != nil {
		return err
	}
	game := table.Game // and not a later one, or one round's scores could be sent with the next round's rules
	if game.Key != t.key.gameKey {
		return backend.ErrUnknownGame
	}
	board.state = stateOf(game, board.version.ranks, board.at)
	board.period = table.Period
	board.rows = rowsOf(table.Entries)
	board.fields = append(t.key.format.Fields(table),
		NewField("total", table.Total), NewField("frozen", table.Frozen),
		NewField("round", table.Round), NewField("final", table.Final), NewField("revision", table.Revision),
		NewField("finalising", table.Finalising), NewField("game", game.Info(board.at)))
	return nil
}

func rowsOf(entries []ranking.Row) []row {
	type rankless struct {
		*ranking.Row
		Rank int `json:"rank,omitempty"` // hides the row's own
	}
	rows := make([]row, len(entries))
	for i, e := range entries {
		rows[i] = row{e.Rank, unique.Make(entry{e.UserID, string(encode(rankless{Row: &entries[i]}))})}
	}
	return rows
}

// encode returns JSON on one line, as an event's data must be.
func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		return []byte("null") // only for metadata that is not JSON, which the intake refuses
	}
	return data
}
