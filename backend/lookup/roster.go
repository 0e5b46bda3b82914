package lookup

import (
	"context"
	"fmt"

	"ladder/backend"
)

// Roster returns the people on a game's roster.
func Roster(ctx context.Context, log backend.Log, game *backend.Game) ([]backend.Person, error) {
	if game.RosterAt == 0 {
		return nil, nil
	}
	records, err := log.Read(ctx, backend.Position(game.Key, game.RosterAt))
	if err != nil {
		return nil, fmt.Errorf("read the roster: %w", err)
	}
	if len(records) == 0 {
		return nil, nil
	}
	return records[0].Details().Roster, nil
}
