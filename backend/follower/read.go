package follower

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/follower/partition"
)

// Read answers a request from ranks that are whole and no older than this instance has seen them, or
// fails. The answer is under the rules of the tracker's game, unless that has changed during the call.
func (t *Tracker) Read(ctx context.Context, request backend.Request) (reading backend.Reading, err error) {
	for {
		state := t.snapshot()
		if len(state.followers) == 1 {
			reading, err = state.followers[0].read(ctx, request)
		} else {
			reading, err = partition.Read(ctx, state.head.Game, t.readersOf(state.followers), request)
			if err == nil && reading.Revision > state.head.Game.Revision {
				continue // the partitions were merged under rules that are out of date
			}
		}
		if !errors.Is(err, ErrMoved) {
			return reading, err
		}
	}
}

func (t *Tracker) readersOf(followers []*follower) []partition.Reader {
	readers := make([]partition.Reader, len(followers))
	for i, f := range followers {
		readers[i] = func(ctx context.Context, request backend.Request) (backend.Reading, error) {
			reading, err := f.read(ctx, request)
			if err == nil {
				t.raiseFloor(reading.Barrier()) // so that a second try waits for the other partitions
			}
			return reading, err
		}
	}
	return readers
}

func (f *follower) read(ctx context.Context, request backend.Request) (reading backend.Reading, err error) {
	err = f.whenHealthy(ctx, func(game *backend.Game) (_ backend.Mark, err error) {
		reading, err = f.ranks.Read(ctx, game, request)
		return reading.Mark, err
	})
	return reading, err
}

// Players returns those of the users whom the ranks know, in no order, without finding their places.
func (t *Tracker) Players(ctx context.Context, userIDs []string) (players []*backend.Player, frozen bool, err error) {
	followers := t.snapshot().followers
	shares := make([][]string, len(followers))
	for _, userID := range userIDs {
		i := partition.Of(userID, len(followers))
		shares[i] = append(shares[i], userID)
	}
	oldest, barrier := int64(math.MaxInt64), int64(0)
	for i, f := range followers {
		var mark backend.Mark
		var found []*backend.Player
		err := f.whenHealthy(ctx, func(game *backend.Game) (_ backend.Mark, err error) {
			mark, found, err = f.ranks.Load(ctx, game, shares[i])
			return mark, err
		})
		if errors.Is(err, ErrMoved) {
			return t.Players(ctx, userIDs)
		} else if err != nil {
			return nil, false, err
		}
		frozen = mark.FrozenAt != 0
		oldest, barrier = min(oldest, mark.Seq), max(barrier, mark.Barrier())
		players = append(players, slices.DeleteFunc(found, func(p *backend.Player) bool { return p == nil })...)
	}
	if oldest < barrier { // one partition shows a change that another still lacks
		t.raiseFloor(barrier)
		return t.Players(ctx, userIDs)
	}
	return players, frozen, nil
}

// EachPlayer visits everyone whom the ranks know. It is not of one moment, and may fail with ErrMoved.
func (t *Tracker) EachPlayer(ctx context.Context, visit func(*backend.Player)) error {
	for _, f := range t.snapshot().followers {
		if err := f.scan(ctx, visit); err != nil {
			return err
		}
	}
	return nil
}

func (f *follower) scan(ctx context.Context, visit func(*backend.Player)) error {
	var began, mark backend.Mark
	var token, next uint64
	for {
		var players []*backend.Player
		err := f.whenHealthy(ctx, func(game *backend.Game) (_ backend.Mark, err error) {
			mark, players, next, err = f.ranks.Scan(ctx, game, token)
			return mark, err
		})
		if token == 0 {
			began = mark
		}
		rebuilt := mark.Epoch != began.Epoch || mark.Since != began.Since || mark.Edition != began.Edition // the token then means nothing
		if err != nil || rebuilt {
			return backend.ErrCatchingUp.Because(err)
		}
		for _, player := range players {
			visit(player)
		}
		if next == 0 {
			return nil
		}
		token = next
	}
}

// whenHealthy repeats a read until the mark that it found can be believed, for as long as a read may wait.
func (f *follower) whenHealthy(ctx context.Context, read func(*backend.Game) (backend.Mark, error)) error {
	if f.isDoubted() {
		return backend.ErrCatchingUp.Because(errDoubted)
	}
	var timeout <-chan time.Time
	state, status := f.snapshot()
	due := state.due // what falls due during the wait is not this read's concern
	for {
		game := state.head.Game
		mark, err := read(game)
		if err != nil {
			return fmt.Errorf("read the ranks of %s: %w", game.ID, err)
		}
		if f.isHealthy(mark, status, due) && isPlayedUnder(mark.Cursor, game) {
			return nil
		}
		if timeout == nil {
			timeout = time.After(f.options.ReadWait)
		}
		f.wake()
		select {
		case <-state.moved:
		case <-timeout:
			return backend.ErrCatchingUp
		case <-ctx.Done():
			return backend.ErrCatchingUp.Because(ctx.Err())
		}
		state, status = f.snapshot()
		if errors.Is(status.failure, backend.ErrUnknownGame) {
			return status.failure
		} else if status.failure != nil {
			return backend.ErrCatchingUp.Because(status.failure)
		}
	}
}

// isPlayedUnder reports whether the boards at a cursor have the game's rules. They do if they are of its
// round and edition and no newer than it, because rules change only while a round has no score, and if they
// were begun under its way of scoring groups.
func isPlayedUnder(cursor backend.Cursor, game *backend.Game) bool {
	isOfRound := cursor.Seq >= game.RoundStart && cursor.Edition == game.Edition
	return isOfRound && cursor.Revision <= game.Revision && cursor.Since >= game.RegroupedAt
}
