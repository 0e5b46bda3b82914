package shards

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ladder/backend"
	"ladder/backend/follower"
	"ladder/backend/lookup"
)

// PlaceNewGames fixes each game that is not placed yet where hashing puts it among the shards that
// answer, so that it stays there when the shards change.
func (m *Mover) PlaceNewGames(ctx context.Context) error {
	if _, err := m.Router.Refresh(ctx); err != nil {
		return err
	}
	if m.unplaced == nil {
		m.unplaced = m.Followers.NewWatchlist()
	}
	var games []*backend.Game
	for _, head := range m.unplaced.Heads(func(head backend.Head) bool { return !isPlaced(head.Game) }) {
		games = append(games, head.Game)
	}
	return m.place(ctx, games)
}

func (m *Mover) place(ctx context.Context, games []*backend.Game) error {
	unplaced := slices.DeleteFunc(games, isPlaced)
	if len(unplaced) == 0 {
		return nil
	}
	var shards []Shard
	for _, load := range m.loads(ctx) {
		if load.isUsable() {
			shards = append(shards, load.Shard)
		}
	}
	if len(shards) == 0 {
		shards = m.Router.known()
	}
	for _, game := range unplaced {
		var batch *backend.Batch
		// Straight to the log: this must not wait for ranks, whose shard may be the reason for it.
		err := m.Log.Append(ctx, game.Key, func(head backend.Head) ([]backend.Record, error) {
			batch = backend.NewBatch(head, m.Clock())
			if !isPlaced(head.Game) {
				addPlacement(batch, homesOn(preferred(head.Game, shards)))
			}
			return batch.Records, nil
		})
		if err != nil && !errors.Is(err, backend.ErrUnknownGame) {
			return fmt.Errorf("place %s: %w", game.ID, err)
		}
		m.Followers.Reload(ctx, game.ID)
		if err == nil && len(game.Shards) > 0 { // it was placed before, with another number of partitions
			for _, shard := range shards {
				_ = m.clearUnused(ctx, batch.Game, shard, len(game.Shards)) // left to tidy
			}
		}
	}
	return nil
}

// addPlacement adds the fact that fixes where a game's partitions are.
func addPlacement(batch *backend.Batch, homes []follower.Home) {
	batch.Change(backend.KindPlacement, func(game *backend.Game) {
		game.Shards = make([]string, len(homes))
		for i, home := range homes {
			game.Shards[i] = home.Shard
		}
	})
}

// tidy clears the copies that an interrupted move has left behind, and those on a shard that was down while
// a game moved or got another number of partitions. What it fails to clear is never read.
func (m *Mover) tidy(ctx context.Context) {
	heads, _ := m.Log.Heads(ctx)
	shards := m.Router.known()
	for _, head := range heads {
		if !isPlaced(head.Game) {
			continue
		}
		rounds, _ := lookup.Rounds(ctx, m.Log, head)
		rounds = slices.CompactFunc(rounds, func(a, b lookup.Round) bool { return a.Game.Partitions == b.Game.Partitions })
		for _, round := range rounds {
			var answering []Shard // one that is down must not cost a timeout for every game
			for _, shard := range shards {
				if err := m.clearUnused(ctx, head.Game, shard, round.Game.Partitions); err == nil {
					answering = append(answering, shard)
				}
			}
			shards = answering
		}
	}
}

// clearUnused removes what a shard holds of a game that was split into so many partitions, except where the
// game keeps its ranks now.
func (m *Mover) clearUnused(ctx context.Context, game *backend.Game, shard Shard, partitions int) error {
	for i := range partitions {
		// A partition's keys go by its number, whatever the count. A whole game has keys of its own.
		sameKeys := i < game.Partitions && (partitions == 1) == (game.Partitions == 1)
		if sameKeys && game.Shards[i] == shard.ID {
			continue
		}
		if err := m.Followers.Evict(ctx, game, follower.Home{Shard: shard.ID, Partition: i, Of: partitions}); err != nil {
			return err
		}
	}
	return nil
}
