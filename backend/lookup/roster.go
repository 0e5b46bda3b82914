package lookup

import (
	"context"
	"fmt"

	"ladder/backend"
)

// Roster returns a game's roster as it was uploaded. The game's register knows what has become of its people.
func Roster(ctx context.Context, log backend.Log, game *backend.Game) (backend.Roster, error) {
	if game.RosterAt == 0 {
		return backend.Roster{}, nil
	}
	records, err := log.Read(ctx, backend.Position(game.Key, game.RosterAt))
	if err != nil {
		return backend.Roster{}, fmt.Errorf("read the roster: %w", err)
	}
	if len(records) == 0 {
		return backend.Roster{}, nil
	}
	detail := records[0].Details()
	return backend.Roster{People: detail.Roster, Columns: detail.Columns}, nil
}
