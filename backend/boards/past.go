package boards

import (
	"context"
	"slices"

	"ladder/backend"
	"ladder/backend/follower"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
)

// pastRound is a round that another has replaced. The ranks no longer have it, so its boards are folded from
// the log when they are asked for.
type pastRound struct {
	lookup.Round
	// These two are all that can still change its boards.
	revisedAt int64
	present   *backend.Game // for the names that are blocked now
}

// findPast returns nil if the round is the current one.
func findPast(ctx context.Context, tracker *follower.Tracker, number int) (*pastRound, error) {
	head := tracker.Head()
	if number > head.Game.Round { // another instance may have just started it
		var err error
		if head, err = tracker.Refresh(ctx); err != nil {
			return nil, err
		}
	}
	switch {
	case number == head.Game.Round:
		return nil, nil
	case number > head.Game.Round:
		return nil, backend.ErrUnknownRound.With(number)
	}
	timeline, err := tracker.Timeline(ctx, head)
	if err != nil {
		return nil, err
	}
	round := timeline.Rounds[number-1]
	ended := *round.Game
	ended.Closed = true
	ended.EndFreeze()
	round.Game = &ended
	return &pastRound{Round: round, revisedAt: timeline.RevisedAt(number), present: head.Game}, nil
}

// Game returns a game as it was at the end of a round, or with 0 as it is now.
func (s *Service) Game(ctx context.Context, gameID string, round int) (*backend.Game, error) {
	return withReader(ctx, s, View{GameID: gameID, Round: round}, func(r *reader) (*backend.Game, error) { return r.game, nil })
}

func (p *pastRound) hasSameBoards(other *pastRound) bool {
	return p.revisedAt == other.revisedAt && slices.Equal(p.present.BlockedNames, other.present.BlockedNames)
}

func (r *reader) eachPastPlayer(ctx context.Context, visit func(*backend.Player)) error {
	fold, err := lookup.NewFold(ctx, r.service.options.Log, r.service.options.Sorter, r.past.Round)
	if err != nil {
		return err
	}
	for player, err := range fold.Players(ctx, r.span) {
		if err != nil {
			return err
		}
		if ranking.IsBlocked(r.past.present, player.Name) {
			player.Name = "" // the row stays, and shows their id
		}
		visit(player)
	}
	return nil
}
