package follower

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"ladder/backend"
)

// Edition is the ranks that a game will have once its large import has ended. They are built beside the present
// ones, which hold the import back and are read meanwhile.
type Edition struct{ partitions []*follower }

// NextEdition fills the next edition until it lacks only the last few records.
func (t *Tracker) NextEdition(ctx context.Context) (Edition, error) {
	var next Edition
	state := t.snapshot()
	fillers, ctx := errgroup.WithContext(ctx)
	for _, present := range state.followers {
		f := newFollower(t, present.home)
		f.edition, f.copying = state.head.Game.Edition+1, func(int64, int64) {}
		next.partitions = append(next.partitions, f)
		fillers.Go(func() error { return f.fill(ctx) })
	}
	return next, fillers.Wait()
}

// Finish brings the edition level with a head. Nothing may be appended meanwhile.
func (e Edition) Finish(ctx context.Context, head backend.Head) error {
	for _, f := range e.partitions {
		f.tracker.learn(head, nil)
		if err := f.catchUp(ctx); err != nil {
			return fmt.Errorf("finish the next edition: %w", err)
		}
	}
	return nil
}

// own returns a head with the game as this follower's ranks know it.
func (f *follower) own(head backend.Head) backend.Head {
	if f.edition > head.Game.Edition {
		head.Game = head.Game.InEdition(f.edition)
	}
	return head
}

// clearOldEdition frees the ranks that an import has replaced. That is also what makes an instance which has
// missed the news look at the log. If it fails, the next pass tries again.
func (f *follower) clearOldEdition(ctx context.Context) {
	game := f.tracker.Game()
	if f.tidied < game.Edition && f.tracker.service.Evict(ctx, game.InEdition(game.Edition-1), f.home) == nil {
		f.tidied = game.Edition
	}
}
