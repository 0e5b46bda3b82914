package audit

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"time"

	"ladder/backend"
	"ladder/backend/lib/batch"
)

const (
	// restFactor is how many times as long as each step a patrol then rests, so that it works 1% of the time.
	restFactor = 99
	// gameRest is the least rest after a game. Without it, thousands of small games would use up that 1% for ever.
	gameRest = time.Second
)

// pause ends a step. It waits at least as long as is asked, and longer on a patrol.
func (a *Auditor) pause(ctx context.Context, least time.Duration) error {
	if a.stepBegan.IsZero() {
		batch.Sleep(ctx, least)
	} else {
		batch.Sleep(ctx, max(least, restFactor*time.Since(a.stepBegan)))
		a.stepBegan = time.Now()
	}
	return ctx.Err()
}

// Patrol audits every game once, slowly, and calls rebuild for each whose ranks are wrong. Ranks that
// are behind or out of reach are left to their followers, which report that themselves.
func (a *Auditor) Patrol(ctx context.Context, rebuild func(context.Context, *backend.Game) error) error {
	paced := *a
	paced.stepBegan = time.Now()
	heads, err := a.Log.Heads(ctx)
	if err != nil {
		return fmt.Errorf("list the games: %w", err)
	}
	// In a fixed order, a server that is often restarted might never get to the last games.
	rand.Shuffle(len(heads), func(i, j int) { heads[i], heads[j] = heads[j], heads[i] })
	var problems []error
	for _, head := range heads {
		_, verdict := paced.Compare(ctx, head.Game.ID)
		if errors.Is(verdict, backend.ErrWrongRanks) {
			slog.Error("the audit found wrong ranks; they are rebuilt from the log", "game", head.Game.ID, "error", verdict)
			problems = append(problems, a.rebuildNow(ctx, head.Game.ID, rebuild))
		}
		if err := paced.pause(ctx, gameRest); err != nil {
			return err
		}
	}
	return errors.Join(problems...)
}

// rebuildNow reads the game again, as it may have moved to other shards since the patrol began.
func (a *Auditor) rebuildNow(ctx context.Context, gameID string, rebuild func(context.Context, *backend.Game) error) error {
	head, err := a.Log.Head(ctx, gameID)
	if err != nil {
		return fmt.Errorf("rebuild %s: %w", gameID, err)
	}
	return rebuild(ctx, head.Game)
}
