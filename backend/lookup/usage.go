package lookup

import (
	"context"
	"maps"
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Usage looks up the players of some new scores in the log.
func Usage(ctx context.Context, log backend.Log, game *backend.Game, scores []*backend.Record) (map[string]ranking.Usage, error) {
	usage := map[string]ranking.Usage{}
	for _, score := range scores {
		usage[score.UserID] = ranking.Usage{}
	}
	selection := backend.Selection{Game: game.Key, After: game.RoundStart, Users: slices.Collect(maps.Keys(usage))}
	histories, err := ByUser(ctx, log, selection)
	for userID, history := range histories {
		usage[userID] = ranking.UsageOf(userID, history)
	}
	return usage, err
}
