package shards

import (
	"context"
	"fmt"
	"slices"

	"ladder/backend"
	"ladder/backend/follower"
)

// The operations.
const (
	move      = "move"
	drain     = "drain"
	rebalance = "rebalance"
)

func (m *Mover) plan(ctx context.Context, request Rearrangement, games []*backend.Game) ([]Move, error) {
	down := map[string]bool{}
	for _, load := range m.loads(ctx) {
		down[load.ID] = load.Problem != ""
	}
	moves, err := m.movesFor(ctx, request, games, down)
	for _, planned := range moves {
		if down[planned.To] {
			return nil, backend.ErrShardRefused.With(backend.Text{
				English: fmt.Sprintf("shard %s is down; start it, or drain it", planned.To),
				Chinese: fmt.Sprintf("分片 %s 不可用，请先启动或排空它", planned.To),
			})
		}
	}
	return moves, err
}

func (m *Mover) movesFor(ctx context.Context, request Rearrangement, games []*backend.Game, down map[string]bool) ([]Move, error) {
	shards := slices.Clone(m.Router.known())
	switch request.Operation {
	case move:
		return m.planMove(ctx, request, games)
	case drain:
		if _, err := m.Router.shard(ctx, request.Shard); err != nil {
			return nil, err
		}
		shards = slices.DeleteFunc(shards, func(s Shard) bool { return s.Drained || s.ID == request.Shard })
		if len(shards) == 0 {
			return nil, backend.ErrShardRefused.With(backend.Text{
				English: "it is the last shard in service; add another first", Chinese: "这是最后一个在用的分片，请先添加新分片",
			})
		}
		// A drain leaves out the shards that are down. If it refused, neither of two dead ones could be drained.
		if up := slices.DeleteFunc(slices.Clone(shards), func(s Shard) bool { return down[s.ID] }); len(up) > 0 {
			shards = up
		}
	case rebalance:
	default:
		return nil, backend.ErrNotOneOf.On("operation", backend.List(move, drain, rebalance), request.Operation)
	}
	var moves []Move
	for _, game := range games {
		for _, candidate := range movesTo(game, m.Router.Homes(game), preferred(game, shards)) {
			if request.Operation == rebalance || candidate.From == request.Shard {
				moves = append(moves, candidate)
			}
		}
	}
	return moves, nil
}

// movesTo returns the fewest moves that put a game on the wanted shards. Which partition is on which of
// them makes no difference.
func movesTo(game *backend.Game, homes []follower.Home, wanted []string) []Move {
	var moves []Move
	for _, home := range homes {
		if i := slices.Index(wanted, home.Shard); i >= 0 {
			wanted = slices.Delete(wanted, i, i+1)
		} else {
			moves = append(moves, Move{GameID: game.ID, Partition: home.Partition, Of: home.Of, From: home.Shard})
		}
	}
	for i := range moves {
		moves[i].To = wanted[i]
	}
	return moves
}

func (m *Mover) planMove(ctx context.Context, request Rearrangement, games []*backend.Game) ([]Move, error) {
	target, err := m.Router.shard(ctx, request.Shard)
	if err != nil {
		return nil, err
	}
	if target.Drained {
		return nil, backend.ErrShardRefused.With(backend.Text{
			English: "that shard was drained; add it again first", Chinese: "该分片已排空，请先重新添加",
		})
	}
	i := slices.IndexFunc(games, func(game *backend.Game) bool { return game.ID == request.GameID })
	if i < 0 {
		return nil, backend.ErrUnknownGame
	}
	homes := m.Router.Homes(games[i])
	partition := 0
	if request.Partition != nil {
		partition = *request.Partition
	} else if len(homes) > 1 {
		return nil, backend.ErrRequired.On("partition")
	}
	if partition < 0 || partition >= len(homes) {
		return nil, backend.OutOfRange("partition", 0, len(homes)-1, partition)
	}
	return movesTo(games[i], homes[partition:partition+1], []string{target.ID}), nil
}
