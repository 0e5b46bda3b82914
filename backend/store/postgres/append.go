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
	"ladder/backend/lib/batch"
)

const (
	// maxSharing bounds the games that wait for a shared commit.
	maxSharing = 10_000
	// sharingPatience is how long a game waits for a shared commit to begin.
	sharingPatience = time.Second
	pingInterval    = time.Second
)

// appendCall is one append to one game.
type appendCall struct {
	*backend.PlannedAppend
	done  chan struct{} // closed when its shared commit has ended
	taken atomic.Bool   // set by whoever is first: a shared commit, or the caller who gives up waiting for one

	locked  bool         // its game's row was found and locked
	head    backend.Head // before the append
	records []backend.Record
	err     error
}

// Append commits what decide returns, while it holds the lock on the game's row.
func (s *Store) Append(ctx context.Context, game backend.GameKey, decide backend.Decide) error {
	return s.appendAlone(ctx, &backend.PlannedAppend{Game: game, Decide: decide})
}

func (s *Store) appendAlone(ctx context.Context, planned *backend.PlannedAppend) error {
	call := &appendCall{PlannedAppend: planned}
	s.appendAll(ctx, lockOrWait, call)
	if call.err == nil && !call.locked {
		return backend.ErrUnknownGame
	}
	return call.err
}

// AppendPlanned is Append with its look-ups. If it is quick, it shares a commit with other games' appends. A game
// that is locked elsewhere is left out and appends by itself, so that it holds up no other.
func (s *Store) AppendPlanned(ctx context.Context, planned *backend.PlannedAppend) error {
	if !planned.IsQuick {
		return s.appendAlone(ctx, planned)
	}
	alone := s.sharers.Add(1) == 1
	defer s.sharers.Add(-1)
	if alone {
		return s.appendAlone(ctx, planned)
	}
	call := &appendCall{PlannedAppend: planned, done: make(chan struct{})}
	if !s.sharing.Add(call) {
		return backend.ErrOverloaded
	}
	select {
	case <-call.done:
	case <-time.After(sharingPatience):
		// If a shared commit has the call already, appending again would store its records twice.
		if !call.take() {
			<-call.done
		}
	}
	if call.locked || call.err != nil {
		return call.err
	}
	return s.appendAlone(ctx, planned)
}

// take reports whether the caller is the first to take the call.
func (c *appendCall) take() bool { return !c.taken.Swap(true) }

// appendTogether makes one commit for those of the calls whose callers still wait.
func (s *Store) appendTogether(calls []*appendCall) {
	calls = slices.DeleteFunc(calls, func(call *appendCall) bool { return !call.take() })
	if len(calls) == 0 {
		return
	}
	s.appendAll(context.Background(), lockOrSkip, calls...)
	for _, call := range calls {
		close(call.done)
	}
}

// appendAll takes two round trips: one locks the games' rows, and one copies and commits. It leaves each
// outcome in its call.
func (s *Store) appendAll(ctx context.Context, lock string, calls ...*appendCall) {
	locking, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	conn, err := s.appends.Acquire(locking)
	if err != nil {
		fail(calls, err)
		return
	}
	defer conn.Release() // which closes a connection that is still in a transaction
	rows, err := s.lock(locking, conn.Conn(), lock, calls)
	if err != nil {
		fail(calls, err)
		return
	}
	stop := keepAlive(ctx, conn.Conn())
	writers := s.decideAll(ctx, rows, calls)
	stop()
	if err := commit(ctx, conn.Conn(), writers); err != nil {
		fail(writers, err)
	}
}

func fail(calls []*appendCall, err error) {
	for _, call := range calls {
		call.err = unavailable(err)
	}
}

// decideAll runs the first call of each locked game. They run side by side, as they may read the log. It
// returns the calls that have something to write.
func (s *Store) decideAll(ctx context.Context, rows []headRow, calls []*appendCall) (writers []*appendCall) {
	byGame := make(map[backend.GameKey]*appendCall, len(calls))
	for _, call := range calls {
		byGame[call.Game] = cmp.Or(byGame[call.Game], call)
	}
	var others sync.WaitGroup
	for i, row := range rows {
		call := byGame[row.key]
		decide := func() {
			call.locked = true
			call.head, call.err = s.withState(ctx, row)
			if call.err == nil {
				call.records, call.err = call.Decide(call.head)
			}
		}
		if i < len(rows)-1 {
			others.Go(decide)
		} else {
			decide() // so that a lone game starts no goroutine
		}
	}
	others.Wait()
	for _, call := range calls {
		if call.err == nil && len(call.records) > 0 {
			writers = append(writers, call)
		}
	}
	return writers
}

// moveHead is prepared under its name, so that it can follow a COPY without being planned each time.
const moveHead = "UPDATE leaderboard_registry SET head = $2, head_at = $3, scores = $4, volume = $5, charged_players = $6, charged_bytes = $7 WHERE id = $1"

// commit writes the calls' records and their games' new heads, and ends the transaction.
func commit(ctx context.Context, conn *pgx.Conn, calls []*appendCall) error {
	var records []backend.Record
	var moves strings.Builder // only numbers, which are safe to write into a statement
	var changes pgx.Batch     // of the games that have a new state, which costs another round trip
	for _, call := range calls {
		head := advanced(call.head, call.records)
		if head.Game != call.head.Game {
			queueHead(&changes, head)
		} else {
			fmt.Fprintf(&moves, "EXECUTE move_head(%d, %d, '%s', %d, %d, %d, %d);",
				call.Game, head.Seq, head.At.Time().Format(time.RFC3339Nano), head.Scores, head.Volume, head.Charged.Players, head.Charged.Bytes)
		}
		if records == nil {
			records = slices.Clip(call.records) // an import is too large to copy
		} else {
			records = append(records, call.records...)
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
		return copyRecords(ctx, conn, records, moves.String()+"COMMIT")
	}
	if err := copyRecords(ctx, conn, records, moves.String()); err != nil {
		return err
	}
	changes.Queue("COMMIT")
	return conn.SendBatch(ctx, &changes).Close()
}

// keepAlive shows the server that a transaction which is idle, as during a large import, has not hung.
// stop lets a ping finish, since cancelling one would close the connection.
func keepAlive(ctx context.Context, conn *pgx.Conn) (stop func()) {
	idle, endIdle := context.WithCancel(context.Background())
	ended := make(chan struct{})
	pinger := time.AfterFunc(pingInterval, func() { // so the usual, short append starts no goroutine
		defer close(ended)
		for isIdle := true; isIdle; isIdle = batch.Sleep(idle, pingInterval) {
			pinging, cancel := context.WithTimeout(ctx, callTimeout)
			_, _ = conn.Exec(pinging, "SELECT") // the write that follows reports a lost connection
			cancel()
		}
	})
	return func() {
		endIdle()
		if !pinger.Stop() {
			<-ended
		}
	}
}
