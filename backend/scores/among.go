package scores

import (
	"context"
	"errors"
	"math"

	"ladder/backend"
	"ladder/backend/follower/partition"
	"ladder/backend/ranking"
)

// lookUp returns those of the users whom the ranks know, in no order, without finding their places.
func (l *lane) lookUp(ctx context.Context, userIDs []string) (players []*backend.Player, frozen bool, err error) {
	followers := l.now().followers
	shares := make([][]string, len(followers))
	for _, userID := range userIDs {
		i := partition.Of(userID, len(followers))
		shares[i] = append(shares[i], userID)
	}
	oldest, barrier := int64(math.MaxInt64), int64(0)
	for i, f := range followers {
		var mark backend.Mark
		var found []*backend.Player
		if _, err := f.guarded(ctx, func(game *backend.Game) (_ backend.Mark, err error) {
			mark, found, err = f.ranks.Load(ctx, game, shares[i])
			return mark, err
		}); errors.Is(err, errRehomed) {
			return l.lookUp(ctx, userIDs)
		} else if err != nil {
			return nil, false, err
		}
		frozen, oldest, barrier = mark.FrozenAt != 0, min(oldest, mark.Seq), max(barrier, mark.Barrier())
		for _, player := range found {
			if player != nil {
				players = append(players, player)
			}
		}
	}
	if oldest < barrier {
		l.raiseFloor(barrier)
		return l.lookUp(ctx, userIDs)
	}
	return players, frozen, nil
}

// Among implements backend.Ledger.
func (s *Service) Among(ctx context.Context, view backend.View, userIDs []string) (backend.Table, error) {
	return onLane(ctx, s, view.GameID, func(l *lane) (backend.Table, error) {
		game := l.now().head.Game
		span, err := l.spanOf(game, view)
		if err != nil {
			return backend.Table{}, err
		}
		var players []*backend.Player
		frozen := game.FrozenAt != 0
		if l.hasExpired(span) {
			var windows []backend.Window
			windows, err = l.archived(ctx, span, playerQueries(backend.Board{}, userIDs))
			for _, window := range windows {
				players = append(players, window.Players...)
			}
		} else {
			players, frozen, err = l.lookUp(ctx, userIDs)
		}
		if err != nil {
			return backend.Table{}, err
		}
		var window backend.Window
		for _, placed := range ranking.Sort(game, span.Period, players) {
			window.Players, window.Total = append(window.Players, placed.Player), window.Total+1
		}
		table := tableOf(game, span, window, frozen)
		for i, player := range window.Players {
			table.Entries[i].ScoreChange = new(game.Points(player.Entry(span.Period).Change))
		}
		return table, nil
	})
}
