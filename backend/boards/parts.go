package boards

import (
	"context"

	"ladder/backend"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
)

// Parts returns one player's parts by name. It asks the log, since only that can list them. Unless the
// reader is the player, it shows no more than the public board does.
func (s *Service) Parts(ctx context.Context, gameID, userID string, isOwn bool) (map[string]ranking.PartResult, error) {
	return withReader(ctx, s, View{GameID: gameID}, func(r *reader) (map[string]ranking.PartResult, error) {
		head, err := r.tracker.Refresh(ctx) // so that a freeze on another instance is not missed
		if err != nil {
			return nil, err
		}
		game := head.Game
		histories, err := lookup.ByUser(ctx, s.options.Log, backend.Selection{Game: game.Key, After: game.RoundStart, UpTo: head.Seq, Users: []string{userID}})
		if err != nil {
			return nil, err
		}
		history, frozenAt := game.Shown(histories[userID]), game.FrozenAt
		if isOwn {
			frozenAt = 0
		} else if ranking.CorrectionsOf(history).KeptOff(userID) {
			history = nil
		}
		parts := ranking.PartResults(game, userID, history, frozenAt)
		for name, part := range parts {
			part.ID = ""
			parts[name] = part
		}
		return parts, nil
	})
}
