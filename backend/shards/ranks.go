package shards

import (
	"context"

	"ladder/backend"
	"ladder/backend/follower"
)

// Ranks returns the store of one home.
func (r *Router) Ranks(home follower.Home) backend.Ranks { return routed{r, home} }

// routed is a home's backend.Ranks. It finds the server at each call, so it may be made before this
// instance has heard of the shard, and follows a change of its URL.
type routed struct {
	router *Router
	home   follower.Home
}

func (r routed) ranks(ctx context.Context) (backend.Ranks, error) {
	shard, err := r.router.shard(ctx, r.home.Shard)
	if err != nil {
		return nil, backend.ErrCatchingUp.Because(err)
	}
	server, err := r.router.serverAt(shard.URL)
	if err != nil {
		return nil, backend.ErrCatchingUp.Because(err)
	}
	return server.Partition(r.home.Partition, r.home.Of), nil
}

func (r routed) Load(ctx context.Context, game *backend.Game, userIDs []string) (backend.Mark, []*backend.Player, error) {
	ranks, err := r.ranks(ctx)
	if err != nil {
		return backend.Mark{}, nil, err
	}
	return ranks.Load(ctx, game, userIDs)
}

func (r routed) Lookup(ctx context.Context, game *backend.Game, parts []backend.PartID, tallyIDs []string) (backend.Found, error) {
	ranks, err := r.ranks(ctx)
	if err != nil {
		return backend.Found{}, err
	}
	return ranks.Lookup(ctx, game, parts, tallyIDs)
}

func (r routed) Apply(ctx context.Context, game *backend.Game, update backend.Update) error {
	ranks, err := r.ranks(ctx)
	if err != nil {
		return err
	}
	return ranks.Apply(ctx, game, update)
}

func (r routed) Scan(ctx context.Context, game *backend.Game, token uint64) (backend.Mark, []*backend.Player, uint64, error) {
	ranks, err := r.ranks(ctx)
	if err != nil {
		return backend.Mark{}, nil, 0, err
	}
	return ranks.Scan(ctx, game, token)
}

func (r routed) Read(ctx context.Context, game *backend.Game, request backend.Request) (backend.Reading, error) {
	ranks, err := r.ranks(ctx)
	if err != nil {
		return backend.Reading{}, err
	}
	return ranks.Read(ctx, game, request)
}
