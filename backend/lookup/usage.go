package lookup

import (
	"context"
	"fmt"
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
	if len(usage) == 0 {
		return usage, nil
	}
	records, err := log.Read(ctx, backend.Selection{
		Game: game.Key, After: game.RoundStart, Users: slices.Collect(maps.Keys(usage)),
	})
	if err != nil {
		return nil, fmt.Errorf("read the players' attempts: %w", err)
	}
	ranking.AddUsage(usage, ranking.HistoriesOf(records))
	return usage, nil
}
