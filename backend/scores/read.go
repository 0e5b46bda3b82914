package scores

import (
	"context"
	"errors"
	"time"

	"ladder/backend"
	"ladder/backend/follower/partition"
	"ladder/backend/ranking"
)

// readGame is read on whichever lane the game has now.
func (s *Service) readGame(ctx context.Context, gameID string, request backend.Request) (game *backend.Game, _ backend.Reading, _ error) {
	reading, err := onLane(ctx, s, gameID, func(l *lane) (reading backend.Reading, err error) {
		game, reading, err = l.read(ctx, request)
		return reading, err
	})
	return game, reading, err
}

// read answers a request from ranks that are whole and no older than this instance has seen them, or
// fails. It also returns the game that the answer belongs to.
func (l *lane) read(ctx context.Context, request backend.Request) (game *backend.Game, reading backend.Reading, err error) {
	for {
		state := l.now()
		if len(state.followers) == 1 {
			game, reading, err = state.followers[0].read(ctx, request)
		} else {
			readers := make([]partition.Reader, len(state.followers))
			for i, f := range state.followers {
				readers[i] = func(ctx context.Context, request backend.Request) (backend.Reading, error) {
					_, reading, err := f.read(ctx, request)
					if err == nil {
						l.raiseFloor(reading.Barrier()) // so that a second try waits for the other partitions
					}
					return reading, err
				}
			}
			game = state.head.Game
			if reading, err = partition.Read(ctx, game, readers, request); err == nil && reading.Revision > game.Revision {
				continue
			}
		}
		if !errors.Is(err, errRehomed) {
			return game, reading, err
		}
	}
}

func (f *follower) read(ctx context.Context, request backend.Request) (game *backend.Game, reading backend.Reading, err error) {
	game, err = f.guarded(ctx, func(game *backend.Game) (_ backend.Mark, err error) {
		reading, err = f.ranks.Read(ctx, game, request)
		return reading.Mark, err
	})
	return game, reading, err
}

// guarded repeats a read until the mark that it found can be believed, for as long as a read may wait.
func (f *follower) guarded(ctx context.Context, read func(*backend.Game) (backend.Mark, error)) (*backend.Game, error) {
	if f.isDoubted() {
		return nil, backend.ErrCatchingUp.Because(errDoubted)
	}
	var patience <-chan time.Time
	state, status := f.snapshot()
	due := state.due // what falls due during the wait is not this read's concern
	for {
		game := state.head.Game
		mark, err := read(game)
		if err != nil {
			return nil, err
		}
		if f.isHealthy(mark, status, due) && mark.Revision <= game.Revision {
			return game, nil
		}
		if patience == nil {
			patience = time.After(f.ReadWait)
		}
		f.wake()
		select {
		case <-state.moved:
		case <-patience:
			return nil, backend.ErrCatchingUp
		case <-ctx.Done():
			return nil, backend.ErrCatchingUp.Because(ctx.Err())
		}
		state, status = f.snapshot()
		if errors.Is(status.failure, backend.ErrUnknownGame) {
			return nil, status.failure
		} else if status.failure != nil {
			return nil, backend.ErrCatchingUp.Because(status.failure)
		}
	}
}

func playerQuery(board backend.Board, userID string) backend.Query {
	return backend.Query{Board: board, Anchor: backend.AtPlayer, UserID: userID, Size: 1}
}

func playerQueries(board backend.Board, userIDs []string) []backend.Query {
	queries := make([]backend.Query, len(userIDs))
	for i, userID := range userIDs {
		queries[i] = playerQuery(board, userID)
	}
	return queries
}

func pageQuery(board backend.Board, page backend.Page) backend.Query {
	return backend.Query{Board: board, Offset: page.Offset, Size: page.Size}
}

func percentileOf(window backend.Window) backend.Decimal {
	return ranking.Percentile(window.Total-window.TieEnd, window.Total)
}

func tableOf(game *backend.Game, span ranking.Span, window backend.Window, frozen bool) backend.Table {
	return backend.Table{
		Entries: ranking.Rows(game, span.Period, window), Total: window.Total, Frozen: frozen, PeriodInfo: span.Info(),
	}
}

// standingOf describes the one player of a window, or is nil if they are unranked.
func standingOf(game *backend.Game, span ranking.Span, window backend.Window) *backend.Standing {
	if len(window.Players) == 0 {
		return nil
	}
	numbering := ranking.NumberFrom(game, span.Period, window.Start, window.TieStart)
	return &backend.Standing{
		Row: numbering.Next(window.Players[0]), Total: window.Total, Percentile: percentileOf(window),
		PeriodInfo: span.Info(),
	}
}
