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

// Mover implements backend.Shards.
type Mover struct {
	*Router
	Log       backend.Log
	Followers *follower.Service
	Intake    *intake.Service
	Clock     backend.Clock
}

// games returns every game as the log has it now, by id.
func (m *Mover) games(ctx context.Context) ([]*backend.Game, error) {
	heads, err := m.Log.Heads(ctx)
	games := make([]*backend.Game, len(heads))
	for i, head := range heads {
		games[i] = head.Game
	}
	slices.SortFunc(games, func(a, b *backend.Game) int { return cmp.Compare(a.ID, b.ID) })
	return games, err
}

// PlaceNewGames fixes each game that is not placed yet where hashing puts it among the shards that
// answer, so that it stays there when the shards change.
func (m *Mover) PlaceNewGames(ctx context.Context) error {
	if _, err := m.Refresh(ctx); err != nil {
		return err
	}
	return m.place(ctx, m.Followers.AllGames())
}

func (m *Mover) place(ctx context.Context, games []*backend.Game) error {
	unplaced := slices.DeleteFunc(slices.Clone(games), isPlaced)
	if len(unplaced) == 0 {
		return nil
	}
	shards, err := m.answering(ctx)
	if err != nil {
		return err
	}
	for _, game := range unplaced {
		// Straight to the log: this must not wait for ranks, whose shard may be the reason for it.
		err := m.Log.Append(ctx, game.Key, func(head backend.Head) ([]backend.Record, error) {
			batch := backend.NewBatch(head, m.Clock())
			if !isPlaced(head.Game) {
				addPlacement(batch, homesOn(preferred(head.Game, shards)))
			}
			return batch.Records, nil
		})
		if err != nil && !errors.Is(err, backend.ErrUnknownGame) {
			return err
		}
		m.Followers.Reload(ctx, game.ID)
	}
	return nil
}

// answering returns the shards in service that can be used, or all shards if there is none.
func (m *Mover) answering(ctx context.Context) ([]Shard, error) {
	report, err := m.List(ctx)
	var shards []Shard
	for _, load := range report.Shards {
		if !load.Drained && load.Problem == "" {
			shards = append(shards, load.Shard)
		}
	}
	if len(shards) == 0 {
		shards = m.known()
	}
	return shards, err
}

// List implements backend.Shards.
func (m *Mover) List(ctx context.Context) (Report, error) {
	shards, err := m.Refresh(ctx)
	if err != nil {
		return Report{}, err
	}
	games, err := m.games(ctx)
	if err != nil {
		return Report{}, err
	}
	report := Report{Shards: make([]Load, len(shards))}
	byID := map[string]*Load{}
	var asking sync.WaitGroup
	for i, shard := range shards {
		load := &report.Shards[i]
		load.Shard, load.Games, byID[shard.ID] = shard, []string{}, load
		asking.Go(func() {
			var err error
			if load.ServerInfo, err = m.Describe(ctx, shard); err != nil {
				load.Problem = err.Error()
			}
		})
	}
	asking.Wait()
	for _, game := range games {
		for _, home := range m.Homes(game) {
			if load := byID[home.Shard]; load != nil {
				load.Partitions, load.Games = load.Partitions+1, append(load.Games, game.ID)
			}
		}
	}
	var inService, sum, largest float64
	for i := range report.Shards {
		load := &report.Shards[i]
		if load.Games = slices.Compact(load.Games); !load.Drained && load.Problem == "" {
			inService, sum, largest = inService+1, sum+float64(load.Bytes), max(largest, float64(load.Bytes))
		}
	}
	if largest > 0 {
		report.Balance = math.Round(sum/inService/largest*100) / 100
	}
	return report, nil
}

// begin takes the lock, and returns the games with their places fixed. A dry run changes nothing.
func (m *Mover) begin(ctx context.Context, dryRun bool) (games []*backend.Game, unlock func(), err error) {
	unlock = func() {}
	if !dryRun {
		if unlock, err = m.table.LockShards(ctx); err != nil {
			return nil, nil, err
		}
	}
	if _, err = m.Refresh(ctx); err == nil {
		games, err = m.games(ctx)
	}
	if err == nil && !dryRun {
		if err = m.place(ctx, games); err == nil {
			games, err = m.games(ctx)
		}
	}
	if err != nil {
		unlock()
	}
	return games, unlock, err
}

// Add implements backend.Shards. Adding a shard again gives it the new URL, and puts it back in service.
func (m *Mover) Add(ctx context.Context, url string, dryRun bool) (Shard, error) {
	if url == "" {
		return Shard{}, backend.ErrRequired.On("url")
	}
	server, err := m.dial(url)
	if err != nil {
		return Shard{}, backend.ErrBadValue.On("url", backend.Text{English: "a URL such as redis://host:6379", Chinese: "形如 redis://host:6379 的地址"})
	}
	defer server.Close()
	info, err := server.Probe(ctx)
	if err != nil {
		return Shard{}, backend.ErrShardRefused.With(err)
	}
	_, unlock, err := m.begin(ctx, dryRun)
	if err != nil {
		return Shard{}, err
	}
	defer unlock()
	shard := Shard{Location: server.Location(), URL: url}
	for _, known := range m.known() {
		if theirs, err := m.Describe(ctx, known); known.Location == shard.Location || err == nil && theirs.Identity == info.Identity {
			if shard.ID, shard.Location = known.ID, known.Location; isMain(known) {
				shard.URL = ""
			}
		}
	}
	if dryRun {
		return shard, nil
	}
	if shard, err = m.table.PutShard(ctx, shard.Location, shard.URL); err != nil {
		return shard, err
	}
	shard.Drained = false
	if err := m.table.SetDrained(ctx, shard.ID, false); err != nil {
		return shard, err
	}
	_, err = m.Refresh(ctx)
	return shard, err
}

// Rearrange implements backend.Shards.
func (m *Mover) Rearrange(ctx context.Context, request Rearrangement, report func(MoveEvent)) error {
	games, unlock, err := m.begin(ctx, request.DryRun)
	if err != nil {
		return err
	}
	defer unlock()
	moves, err := m.plan(ctx, request, games)
	if err != nil {
		return err
	}
	if request.Operation == drain && !request.DryRun {
		if err := m.table.SetDrained(ctx, request.Shard, true); err != nil {
			return err
		}
		if _, err := m.Refresh(ctx); err != nil {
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
}

func (m *Mover) carryOut(ctx context.Context, moves []Move, report func(MoveEvent)) error {
	for i, move := range moves {
		err := Rehomer{m.Router, m.Followers, m.Intake}.Rehome(ctx, move.GameID, follower.Home{Shard: move.To, Partition: move.Partition, Of: move.Of}, func(done, of int64) {
			report(MoveEvent{Type: "progress", Index: i, Done: done, Of: of})
		})
		if err != nil && !errors.Is(err, backend.ErrUnknownGame) {
			return backend.ErrShardRefused.With(fmt.Errorf("moving %s to %s: %w", move.GameID, move.To, err))
		}
		report(MoveEvent{Type: "moved", Index: i})
	}
	return nil
}

// tidy clears the copies that an interrupted move, or a shard that was down during one, has left behind.
func (m *Mover) tidy(ctx context.Context) {
	games, _ := m.games(ctx) // they are harmless until the next time
	for _, shard := range m.known() {
		var err error
		for _, game := range games {
			for _, home := range m.Homes(game) {
				if home.Shard != shard.ID && err == nil && isPlaced(game) {
					home.Shard = shard.ID
					err = m.Followers.Evict(ctx, game, home)
				}
			}
		}
	}
}
