package shards

import (
	"context"
	"slices"

	"ladder/backend"
	"ladder/backend/follower"
	"ladder/backend/intake"
)

// Rehomer moves ranks between shards.
type Rehomer struct {
	Router    follower.Router
	Followers *follower.Service
	Intake    *intake.Service
}

// Rehome copies a partition to a new home, verifies it, switches every instance over and clears the old
// one. Reads go on throughout, and appends wait only while the last few records are copied.
func (r Rehomer) Rehome(ctx context.Context, gameID string, to follower.Home, progress func(done, of int64)) error {
	var from follower.Home
	game, err := follower.With(ctx, r.Followers, gameID, func(tracker *follower.Tracker) (*backend.Game, error) {
		copied, err := tracker.CopyTo(ctx, to, progress)
		if err != nil {
			return nil, err
		}
		return r.Intake.CommitOn(ctx, tracker, func(batch *backend.Batch) error {
			homes := slices.Clone(r.Router.Homes(batch.Game))
			if len(homes) != to.Of {
				return backend.ErrUnknownGame // the partition that was copied no longer exists
			}
			if batch.Game.Importer != nil {
				return backend.ErrImporting // whose next edition is being built in the present homes
			}
			if err := copied.Finish(ctx, batch.Head); err != nil {
				return err
			}
			from = homes[to.Partition]
			homes[to.Partition] = to
			addPlacement(batch, homes)
			return nil
		})
	})
	if err == nil && from != to {
		r.Followers.Vacate(context.WithoutCancel(ctx), game, from)
	}
	return err
}
