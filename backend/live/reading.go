package live

import (
	"context"
	"encoding/json"
	"time"
	"unique"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/follower"
	"ladder/backend/lib/batch"
	"ladder/backend/ranking"
)

// readTimeout bounds one call to the boards.
const readTimeout = 5 * time.Second

// stamp moves with every change to a game that this instance knows of.
type stamp struct {
	version follower.Version
	changes int64
}

// attempt is one try at reading a board.
type attempt struct {
	stamp stamp
	size  int
	began time.Time
	at    time.Time // by the hub's clock, which decides the period
	err   error
}

// reading is a board at one moment, already in JSON.
type reading struct {
	stamp  stamp
	size   int // how many rows were asked for
	period string
	rows   []row
	fields []Field // all that is shown besides the rows
}

// row is a rank and who holds it. Entries are interned, so that tables share and compare them cheaply.
type row struct {
	rank  int
	entry unique.Handle[entry]
}

type entry struct {
	userID string
	json   string // an object that lacks the rank
}

// refresh makes sure that the group's reading has at least size rows, and reflects all that happened
// before the call. Callers who wait together share one read, and its failure too.
func (g *group) refresh(size int) error {
	asked := time.Now()
	g.turn.Lock()
	defer g.turn.Unlock()
	if last := g.attempt; last.size >= size && (last.began.After(asked) || g.stillHolds(last)) {
		return last.err
	}
	batch.Sleep(g.life, time.Until(g.attempt.began.Add(g.hub.Gap/20)))

	next := attempt{began: time.Now(), at: g.hub.Clock()}
	g.mu.Lock()
	for top := range g.feeds {
		next.size = max(next.size, top)
	}
	g.mu.Unlock()
	if next.stamp, next.err = g.stamp(); next.err == nil {
		next.err = g.read(next)
	}
	if g.life.Err() != nil {
		next.err = errStopping
	}
	g.attempt = next
	return next.err
}

// stillHolds allows a reading only a short life, since a change made elsewhere may go unannounced.
func (g *group) stillHolds(last attempt) bool {
	lifetime := g.hub.Gap / 2
	if last.err != nil || time.Since(last.began) > lifetime || g.hub.Clock().Sub(last.at).Abs() > lifetime {
		return false
	}
	now, err := g.stamp()
	return err == nil && now == last.stamp
}

func (g *group) stamp() (stamp, error) {
	ctx, cancel := context.WithTimeout(g.life, readTimeout)
	defer cancel()
	version, err := g.hub.Games.Version(ctx, g.gameID)
	if err == nil && version.Game != g.game {
		err = backend.ErrUnknownGame
	}
	return stamp{version, g.changes.Load()}, err
}

func (g *group) view() boards.View {
	return boards.View{GameID: g.gameID, Dimension: g.dimension, Compare: g.format.Compare}
}

func (g *group) read(a attempt) error {
	ctx, cancel := context.WithTimeout(g.life, readTimeout)
	defer cancel()
	table, err := g.hub.Boards.Table(ctx, g.view(), boards.Page{Size: a.size})
	if err != nil {
		return err
	}
	game, err := g.hub.Games.Game(ctx, g.gameID)
	if err != nil {
		return err
	}
	if game.Key != g.game {
		return backend.ErrUnknownGame
	}
	r := &reading{
		stamp: a.stamp, size: a.size, period: table.Period, rows: rowsOf(table.Entries),
		fields: append(g.format.Fields(table), NewField("total", table.Total), NewField("frozen", table.Frozen), NewField("game", game.Info(a.at))),
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.reading = r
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
