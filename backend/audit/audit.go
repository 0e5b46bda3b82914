// Package audit compares a game's ranks with its log. It works in small steps, and is exact while
// scores keep coming: what each step reads is compared with the log up to that read's own cursor.
package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/follower"
	"ladder/backend/ranking"
)

// expiryMargin leaves out the boards that are about to expire, since Redis and each instance go by a
// clock of their own.
const expiryMargin = time.Hour

// ErrChanged means that the audit could not finish, because the game had a new round, new settings, an
// import, an erasure or a rebuild meanwhile. It says nothing about the ranks.
var ErrChanged = errors.New("the game changed while it was being compared with its log")

// Log is the log as the database has it, which may be behind a journal.
type Log interface {
	backend.Log
	// Newcomers returns the players whose first score or fact since the start of the round is in a
	// stretch of the log.
	Newcomers(ctx context.Context, game *backend.Game, after, upTo int64) ([]string, error)
}

// Auditor compares ranks with logs. It changes neither.
type Auditor struct {
	Log    Log
	Router follower.Router
	Clock  backend.Clock
	Layout ranking.Layout // which boards the server keeps
	// Patience is how long ranks that are behind may stand still before they count as stuck.
	Patience time.Duration

	stepBegan time.Time // on a patrol; zero goes at full speed
}

// Compare checks every board of a game, and returns how many players it has. Its verdicts are
// backend.ErrWrongRanks, ErrAdvancing, ErrStuck and ErrChanged.
func (a *Auditor) Compare(ctx context.Context, gameID string) (players int, err error) {
	head, err := a.Log.Head(ctx, gameID)
	if err != nil {
		return 0, fmt.Errorf("read the head of the log: %w", err)
	}
	if head.Game.Importer != nil {
		return 0, ErrChanged
	}
	for _, home := range a.Router.Homes(head.Game) {
		r := a.newRun(head, home)
		if err := r.compare(ctx); err != nil {
			return 0, a.unlessChanged(ctx, head, err)
		}
		players += r.players
	}
	return players, nil
}

// unlessChanged lets a verdict stand only if the game is still as it was when the audit began.
func (a *Auditor) unlessChanged(ctx context.Context, began backend.Head, verdict error) error {
	now, err := a.Log.Head(ctx, began.Game.ID)
	if err != nil {
		return fmt.Errorf("read the head of the log again: %w", err)
	}
	if now.Epoch != began.Epoch || now.Game.Key != began.Game.Key || now.Game.Revision != began.Game.Revision {
		return ErrChanged
	}
	return verdict
}

// run is the audit of one partition of a game.
type run struct {
	auditor *Auditor
	head    backend.Head
	game    *backend.Game
	home    follower.Home
	ranks   backend.Ranks
	lineage string

	// What the pass over the log has found, as of the cursor at which it began.
	players  int
	periods  map[calendar.Period]bool
	overall  backend.Sample
	talliers map[backend.Board]*ranking.Tallier
	groups   map[backend.Group]bool
}

func (a *Auditor) newRun(head backend.Head, home follower.Home) *run {
	game := *head.Game
	game.Ties = backend.EarliestWins // spares each read the search for ties, which change no order
	return &run{
		auditor: a, head: head, game: &game, home: home, ranks: a.Router.Ranks(home),
		lineage: follower.Lineage(game.Key, a.Layout, home),
		periods: map[calendar.Period]bool{}, talliers: map[backend.Board]*ranking.Tallier{}, groups: map[backend.Group]bool{},
	}
}

func (r *run) compare(ctx context.Context) error {
	start, err := r.awaitHead(ctx)
	if err != nil {
		return err
	}
	if err := r.checkLoggedPlayers(ctx, start.Cursor); err != nil {
		return err
	}
	if err := r.checkStoredPlayers(ctx); err != nil {
		return err
	}
	if err := r.checkBoards(ctx); err != nil {
		return err
	}
	return r.verify(ctx, start.Cursor, func() error { return r.checkTallies(start) })
}

// horizon is the moment that a board must outlive in order to be compared.
func (r *run) horizon() time.Time { return r.auditor.Clock().Add(expiryMargin) }

func (r *run) read(ctx context.Context, queries []backend.Query) (backend.Reading, error) {
	reading, err := r.ranks.Read(ctx, r.game, backend.Request{Queries: queries})
	if err != nil {
		return reading, fmt.Errorf("read the boards: %w", err)
	}
	return reading, r.checkCursor(ctx, reading.Cursor)
}

// checkCursor fails unless what was read at a cursor can be compared with the game that the run has.
func (r *run) checkCursor(ctx context.Context, cursor backend.Cursor) error {
	if !r.reachesHead(cursor) {
		return ErrChanged
	}
	return r.verify(ctx, cursor, func() error {
		if cursor.Revision != r.game.Revision || cursor.RoundStart != r.game.RoundStart || cursor.FrozenAt != r.game.FrozenAt {
			return wrong("they have other settings, another round or another freeze")
		}
		return nil
	})
}

// verify compares something that was read at a cursor with the log, and rules out the two harmless
// causes of a difference: the database lacks records that are still in a journal, or an erasure has
// blanked records that the ranks were made from.
func (r *run) verify(ctx context.Context, cursor backend.Cursor, compare func() error) error {
	return r.verifyReads(ctx, cursor, cursor, compare)
}

// verifyReads is verify for several reads, given the cursors of the first and the last.
func (r *run) verifyReads(ctx context.Context, first, last backend.Cursor, compare func() error) error {
	if err := compare(); !errors.Is(err, backend.ErrWrongRanks) {
		return err
	}
	if err := r.awaitRecord(ctx, last); err != nil {
		return err
	}
	difference := compare()
	if !errors.Is(difference, backend.ErrWrongRanks) {
		return difference
	}
	facts, err := r.auditor.Log.Read(ctx, backend.Selection{Game: r.game.Key, After: first.Seq, Only: backend.Facts})
	if err != nil {
		return fmt.Errorf("look for erasures: %w", err)
	}
	if slices.ContainsFunc(facts, func(fact backend.Record) bool { return fact.Kind == backend.KindErase }) {
		return ErrChanged
	}
	return difference
}

func wrong(format string, args ...any) error {
	return fmt.Errorf("%w: %s", backend.ErrWrongRanks, fmt.Sprintf(format, args...))
}
