package shards

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"ladder/backend"
	"ladder/backend/follower"
	"ladder/backend/intake"
)

// Mover places games on shards, and moves them.
type Mover struct {
	Router    *Router
	Log       backend.Log
	Followers *follower.Service
	Intake    *intake.Service
	Clock     backend.Clock

	unplaced *follower.Watchlist // made by the first call of PlaceNewGames
}

// games reads the shards again, and returns every game as the log has it now, by id.
func (m *Mover) games(ctx context.Context) ([]*backend.Game, error) {
	if _, err := m.Router.Refresh(ctx); err != nil {
		return nil, err
	}
	heads, err := m.Log.Heads(ctx)
	if err != nil {
		return nil, fmt.Errorf("list the games: %w", err)
	}
	var games []*backend.Game
	for _, head := range heads {
		games = append(games, head.Game)
	}
	slices.SortFunc(games, func(a, b *backend.Game) int { return cmp.Compare(a.ID, b.ID) })
	return games, nil
}

// List asks each shard how it is, and says which games it holds.
func (m *Mover) List(ctx context.Context) (Report, error) {
	games, err := m.games(ctx)
	if err != nil {
		return Report{}, err
	}
	held := map[string][]string{} // by shard, a game's id for each partition
	for _, game := range games {
		for _, home := range m.Router.Homes(game) {
			held[home.Shard] = append(held[home.Shard], game.ID)
		}
	}
	report := Report{Shards: m.loads(ctx)}
	var usable, sum, largest float64
	for i := range report.Shards {
		load := &report.Shards[i]
		load.Games = append(load.Games, held[load.ID]...)
		load.Partitions = len(load.Games)
		load.Games = slices.Compact(load.Games)
		if load.isUsable() {
			usable++
			sum += float64(load.Bytes)
			largest = max(largest, float64(load.Bytes))
		}
	}
	if largest > 0 {
		report.Balance = math.Round(sum/usable/largest*100) / 100
	}
	return report, nil
}

// loads asks all shards at once, so that those that are down cost one timeout between them.
func (m *Mover) loads(ctx context.Context) []Load {
	shards := m.Router.known()
	loads := make([]Load, len(shards))
	var asking sync.WaitGroup
	for i, shard := range shards {
		asking.Go(func() {
			info, err := m.Router.Describe(ctx, shard)
			loads[i] = Load{Shard: shard, ServerInfo: info, Games: []string{}}
			if err != nil {
				loads[i].Problem = err.Error()
			}
		})
	}
	asking.Wait()
	return loads
}

// withGames runs change on every game, with its place fixed, while no other instance can change the shards.
// A dry run takes no lock and places nothing.
func (m *Mover) withGames(ctx context.Context, dryRun bool, change func([]*backend.Game) error) error {
	if !dryRun {
		unlock, err := m.Router.table.LockShards(ctx)
		if err != nil {
			return fmt.Errorf("lock the shards: %w", err)
		}
		defer unlock()
		games, err := m.games(ctx)
		if err != nil {
			return err
		}
		if err := m.place(ctx, games); err != nil {
			return err
		}
	}
	games, err := m.games(ctx)
	if err != nil {
		return err
	}
	return change(games)
}

// Add makes a server available to new games. Rebalancing brings it some of the existing ones. Adding a
// shard again gives it the new URL, and puts it back in service.
func (m *Mover) Add(ctx context.Context, url string, dryRun bool) (Shard, error) {
	if url == "" {
		return Shard{}, backend.ErrRequired.On("url")
	}
	server, err := m.Router.dial(url)
	if err != nil {
		return Shard{}, backend.ErrBadValue.On("url", backend.Text{English: "a URL such as redis://host:6379", Chinese: "形如 redis://host:6379 的地址"})
	}
	defer server.Close()
	info, err := server.Probe(ctx)
	if err != nil {
		return Shard{}, backend.ErrShardRefused.With(err)
	}
	shard := Shard{Location: server.Location(), URL: url}
	err = m.withGames(ctx, dryRun, func([]*backend.Game) error {
		for _, known := range m.loads(ctx) {
			if known.Location == shard.Location || known.Problem == "" && known.Identity == info.Identity {
				shard.ID, shard.Location = known.ID, known.Location
			}
		}
		if isMain(shard) {
			shard.URL = ""
		}
		if dryRun {
			return nil
		}
		stored, err := m.Router.table.PutShard(ctx, shard.Location, shard.URL)
		if err != nil {
			return fmt.Errorf("add the shard: %w", err)
		}
		shard.ID = stored.ID
		return m.setDrained(ctx, shard.ID, false)
	})
	return shard, err
}

// Rearrange works out the moves that a request needs and, unless it is a dry run, makes them.
func (m *Mover) Rearrange(ctx context.Context, request Rearrangement, report func(MoveEvent)) error {
	return m.withGames(ctx, request.DryRun, func(games []*backend.Game) error {
		moves, err := m.plan(ctx, request, games)
		if err != nil {
			return err
		}
		if request.Operation == drain && !request.DryRun {
			if err := m.setDrained(ctx, request.Shard, true); err != nil {
				return err
			}
		}
		report(MoveEvent{Type: "plan", Moves: moves})
		if !request.DryRun {
			if err := m.carryOut(ctx, moves, report); err != nil {
				return err
			}
			m.tidy(ctx)
		}
		report(MoveEvent{Type: "done"})
		return nil
	})
}

func (m *Mover) setDrained(ctx context.Context, shardID string, drained bool) error {
	if err := m.Router.table.SetDrained(ctx, shardID, drained); err != nil {
		return fmt.Errorf("change the state of shard %s: %w", shardID, err)
	}
	_, err := m.Router.Refresh(ctx)
	return err
}

func (m *Mover) carryOut(ctx context.Context, moves []Move, report func(MoveEvent)) error {
	rehomer := Rehomer{m.Router, m.Followers, m.Intake}
	for i, move := range moves {
		to := follower.Home{Shard: move.To, Partition: move.Partition, Of: move.Of}
		err := rehomer.Rehome(ctx, move.GameID, to, func(done, of int64) {
			report(MoveEvent{Type: "progress", Index: i, Done: done, Of: of})
		})
		if err != nil && !errors.Is(err, backend.ErrUnknownGame) {
			return backend.ErrShardRefused.With(fmt.Errorf("moving %s to %s: %w", move.GameID, move.To, err))
		}
		report(MoveEvent{Type: "moved", Index: i})
	}
	return nil
}
