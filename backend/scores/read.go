package scores

import (
	"context"
	"errors"
	"time"

	"ladder/backend"
	"ladder/backend/ranking"
)

// read answers a request from ranks that are whole and no older than this instance has seen them, or
// fails. It also returns the game that the answer belongs to.
func (l *lane) read(ctx context.Context, request backend.Request) (*backend.Game, backend.Reading, error) {
	var patience <-chan time.Time
	for {
		state := l.now()
		game := state.head.Game
		reading, err := l.Ranks.Read(ctx, game, request)
		if err != nil {
			return nil, reading, err
		}
		if state.checked && reading.Epoch == state.epoch && reading.Lineage == l.lineage &&
			reading.Seq >= max(state.floor, reading.Owed) && reading.Revision <= game.Revision {
			return game, reading, nil
		}
		if patience == nil {
			patience = time.After(l.ReadWait)
		}
		l.wake()
		select {
		case <-state.moved:
		case <-patience:
			return nil, reading, backend.ErrCatchingUp
		case <-ctx.Done():
			return nil, reading, backend.ErrCatchingUp.Because(ctx.Err())
		}
		if failure := l.now().failure; errors.Is(failure, backend.ErrUnknownGame) {
			return nil, reading, failure
		} else if failure != nil {
			return nil, reading, backend.ErrCatchingUp.Because(failure)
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
