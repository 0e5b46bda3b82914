package lookup

import (
	"context"
	"fmt"

	"ladder/backend"
)

// laterBans returns the bans, and the liftings of bans, that were logged after a round ended. They hold in it too.
func laterBans(ctx context.Context, log backend.Log, round Round) (bans []backend.Record, _ error) {
	if round.EndedAt == nil {
		return nil, nil
	}
	for fact, err := range backend.Scan(ctx, log, backend.Selection{Game: round.Game.Key, After: round.UpTo, Only: backend.Facts}) {
		if err != nil {
			return nil, fmt.Errorf("read the later bans: %w", err)
		}
		if fact.ChangesBan() {
			bans = append(bans, *fact)
		}
	}
	return bans, nil
}
