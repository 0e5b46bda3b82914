package postgres

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
)

const (
	lockOrWait = selectHeads + " WHERE id = ANY($1) FOR NO KEY UPDATE"
	lockOrSkip = lockOrWait + " SKIP LOCKED"
	// maxSharing bounds the games that wait for a shared commit.
	maxSharing = 10_000
	// sharingPatience is how long a game waits for a shared commit to begin.
	sharingPatience = time.Second
)

// turn is one append to one game.
type turn struct {
	game   backend.GameKey
	decide backend.Decide
	done   chan struct{} // closed when a shared commit has ended
	taken  atomic.Bool   // by a shared commit, or back by a caller who has waited too long

	locked  bool
	head    backend.Head // before the append
	records []backend.Record
	err     error
}

// Append implements backend.Log.
func (s *Store) Append(ctx context.Context, game backend.GameKey, decide backend.Decide) error {
	t := &turn{game: game, decide: decide}
	if s.appendAll(ctx, lockOrWait, t); t.err == nil && !t.locked {
		return backend.ErrUnknownGame
	}
	return t.err
}

// AppendShared implements backend.SharingLog. A game that is locked elsewhere waits by itself, so that
// it holds up no other.
func (s *Store) AppendShared(ctx context.Context, game backend.GameKey, decide backend.Decide) error {
	defer s.sharers.Add(-1)
	if s.sharers.Add(1) > 1 {
		t := &turn{game: game, decide: decide, done: make(chan struct{})}
		if !s.sharing.Add(t) {
			return backend.ErrOverloaded
		}
		if t.await(); t.locked || t.err != nil {
			return t.err
		}
	}
	return s.Append(ctx, game, decide)
}

// await returns when a shared commit has dealt with the turn, or else never will.
func (t *turn) await() {
	select {
	case <-t.done:
	case <-time.After(sharingPatience):
		if t.taken.Swap(true) {
			<-t.done
		}
	}
}

func (s *Store) appendTogether(turns []*turn) {
	if turns = slices.DeleteFunc(turns, func(t *turn) bool { return t.taken.Swap(true) }); len(turns) == 0 {
		return
	}
	s.appendAll(context.Background(), lockOrSkip, turns...)
	for _, t := range turns {
		close(t.done)
	}
}

// appendAll takes two round trips: one locks the games' rows, and one copies and commits.
func (s *Store) appendAll(ctx context.Context, lock string, turns ...*turn) {
	locking, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	conn, err := s.appends.Acquire(locking)
	if err != nil {
		fail(turns, err)
		return
	}
	defer conn.Release() // which closes a connection that is still in a transaction
	rows, err := s.lock(locking, conn.Conn(), lock, turns)
	if err != nil {
		fail(turns, err)
		return
	}
	stop := keepAlive(ctx, conn.Conn())
	writers := s.decideAll(ctx, rows, turns)
	stop()
	if err := commit(ctx, conn.Conn(), writers); err != nil {
		fail(writers, err)
	}
}

func fail(turns []*turn, err error) {
	for _, t := range turns {
		t.err = unavailable(err)
	}
}

func (s *Store) lock(ctx context.Context, conn *pgx.Conn, statement string, turns []*turn) (rows []headRow, err error) {
	games := make([]int64, len(turns))
	for i, t := range turns {
		games[i] = int64(t.game)
	}
	var begin pgx.Batch
	begin.Queue("BEGIN")
	begin.Queue(statement, games).Query(func(result pgx.Rows) (err error) {
		rows, err = pgx.CollectRows(result, scanHead)
		return err
	})
	if s.NoUsers() {
		begin.Queue("SELECT FROM users ORDER BY user_id LIMIT 1").Query(func(result pgx.Rows) error {
			if result.Next() {
				s.hasUsers.Store(true)
			}
			return nil
		})
	}
	err = conn.SendBatch(ctx, &begin).Close()
	return rows, err
}

// decideAll gives each locked game one turn, side by side as they may read the log. It returns the
// turns that have something to write.
func (s *Store) decideAll(ctx context.Context, rows []headRow, turns []*turn) (writers []*turn) {
	byGame := make(map[backend.GameKey]*turn, len(turns))
	for _, t := range turns {
		byGame[t.game] = cmp.Or(byGame[t.game], t)
	}
	var others sync.WaitGroup
	for i, row := range rows {
		t := byGame[row.key]
		decide := func() {
			t.locked = true
			if t.head, t.err = s.complete(ctx, row); t.err == nil {
				t.records, t.err = t.decide(t.head)
			}
		}
		if i < len(rows)-1 {
			others.Go(decide)
		} else {
			decide() // so that a lone game starts no goroutine
		}
	}
	others.Wait()
	for _, t := range turns {
		if t.err == nil && len(t.records) > 0 {
			writers = append(writers, t)
		}
	}
	return writers
}

// moveHead is prepared under its name, so that it can follow a COPY without being planned each time.
const moveHead = "UPDATE leaderboard_registry SET head = $2, head_at = $3, scores = $4, volume = $5 WHERE id = $1"

func commit(ctx context.Context, conn *pgx.Conn, turns []*turn) error {
	var records []backend.Record
	var moves strings.Builder // only numbers, which are safe to write into a statement
	var changes pgx.Batch
	games := make(map[backend.GameKey]*backend.Game, len(turns))
	for _, t := range turns {
		head := t.head
		for i := range t.records {
			head.Advance(&t.records[i])
		}
		games[t.game] = t.head.Game
		if head.Game != t.head.Game {
			queueHead(&changes, head)
		} else {
			fmt.Fprintf(&moves, "EXECUTE move_head(%d, %d, '%s', %d, %d);",
				t.game, head.Seq, head.At.Time().Format(time.RFC3339Nano), head.Scores, head.Volume)
		}
		if records == nil {
			records = slices.Clip(t.records) // an import is too large to copy
		} else {
			records = append(records, t.records...)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, timeFor(len(records)))
	defer cancel()
	if len(records) == 0 {
		_, err := conn.Exec(ctx, "ROLLBACK")
		return err
	}
	if _, err := conn.Prepare(ctx, "move_head", moveHead); err != nil {
		return err
	}
	if changes.Len() == 0 {
		return copyRecords(ctx, conn.PgConn(), records, moves.String()+"COMMIT")
	}
	if err := copyRecords(ctx, conn.PgConn(), records, moves.String()); err != nil {
		return err
	}
	changes.Queue("COMMIT")
	return conn.SendBatch(ctx, &changes).Close()
}

// NoUsers reports whether nobody was registered when an append last took its lock. During an append it
// spares a look-up in deployments whose players are all their game servers' own.
func (s *Store) NoUsers() bool { return !s.hasUsers.Load() }

// keepAlive shows the server that a transaction which is idle, as during a large import, has not hung.
func keepAlive(ctx context.Context, conn *pgx.Conn) (stop func()) {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for ticks := time.Tick(time.Second); ; {
			select {
			case <-stopping:
				return
			case <-ticks:
				pinging, cancel := context.WithTimeout(ctx, callTimeout)
				_, _ = conn.Exec(pinging, "SELECT") // the write that follows reports a lost connection
				cancel()
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}
