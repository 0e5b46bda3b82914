package lookup

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Histories looks submissions up by id. game may be 0, for any.
func Histories(ctx context.Context, log backend.Log, game backend.GameKey, ids []string) (map[string]*ranking.History, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	found, err := log.Read(ctx, backend.Selection{Game: game, IDs: ids})
	if err != nil {
		return nil, fmt.Errorf("look up scores: %w", err)
	}
	records, users := map[backend.GameKey][]backend.Record{}, map[backend.GameKey][]string{}
	for _, record := range found {
		records[record.Game] = append(records[record.Game], record)
		users[record.Game] = append(users[record.Game], record.UserID)
	}
	histories := map[string]*ranking.History{}
	for game, own := range records {
		facts, err := log.Read(ctx, backend.Selection{Game: game, Users: users[game], Only: backend.Facts})
		if err != nil {
			return nil, fmt.Errorf("look up corrections: %w", err)
		}
		own = append(own, facts...)
		ranking.SortByPosition(own)
		maps.Copy(histories, ranking.HistoriesOf(own))
	}
	return histories, nil
}

// History looks one submission up, in whichever game, or fails with ErrUnknownScore.
func History(ctx context.Context, log backend.Log, id string) (*ranking.History, error) {
	if !backend.IsID(id) {
		return nil, backend.ErrUnknownScore
	}
	histories, err := Histories(ctx, log, 0, []string{id})
	if history := histories[id]; history != nil && !history.Erased {
		return history, nil
	}
	return nil, cmp.Or[error](err, backend.ErrUnknownScore)
}
