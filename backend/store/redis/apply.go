package redis

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"ladder/backend"
)

// Apply makes an update in one script, and the read that is to follow it in the same round trip.
func (s *Store) Apply(ctx context.Context, game *backend.Game, update backend.Update) error {
	keys := s.keysOf(game)
	args := applyArguments(keys, game.Order, update)
	var then *readGroup
	if update.Then != nil {
		then = newReadGroup(game, keys, len(update.Then.Queries))
		then.add(s.newRead(game, update.Then.Request))
	}
	started := time.Now()
	var reply *redis.Cmd
	pipelineErr := s.server.pipeline(ctx, func(_ redis.Pipeliner, run runner) {
		if reply == nil || reply.Err() != nil { // it may be only the read that has to be sent again
			reply = run(applyScript, append(keys.forScripts(), keys.expiries()), args...)
		}
		if then != nil {
			then.send(run)
		}
	})
	applied, err := reply.Bool()
	if err != nil {
		return unavailable(cmp.Or(pipelineErr, err))
	}
	s.meters.RankCalls.Observe(len(update.Players), time.Since(started))
	if !applied {
		return backend.ErrCursorMoved
	}
	if then != nil {
		s.handOut(then, pipelineErr)
		if reading, err := s.decode(ctx, then.reads[0]); err == nil {
			update.Then.Answer = &reading
		}
	}
	return nil
}

// arguments are those of ranks_apply.lua.
type arguments []any

func applyArguments(keys gameKeys, order backend.Order, update backend.Update) arguments {
	args := make(arguments, 0, 16+16*len(update.Players))
	args = append(args, encodeCursor(update.From), encodeCursor(update.To), update.Clear, time.Now().UnixMilli())
	args = append(args, len(update.Boards))
	for board := range update.Boards {
		args = append(args, keys.board(board))
	}
	args = append(args, len(update.Tallies))
	for _, tally := range update.Tallies {
		args = append(args, tallyName(tally.Group))
	}
	args.players(keys.players(), order, update.Players)
	for board, change := range update.Boards {
		args.board(keys.board(board), change)
	}
	args.tallies(keys.tallies(), update.Tallies)
	return args
}

func (a *arguments) command(words ...any) { *a = append(append(*a, len(words)), words...) }

// bulk adds a command for every so many items, each of which is width words.
func bulk[T any](a *arguments, name, key string, width int, items []T, add func(T)) {
	for chunk := range slices.Chunk(items, commandItems) {
		*a = append(*a, 2+width*len(chunk), name, key)
		for _, item := range chunk {
			add(item)
		}
	}
}

func (a *arguments) players(key string, order backend.Order, players []*backend.Player) {
	kept := make([]*backend.Player, 0, len(players))
	for _, player := range players {
		if player.IsBlank() {
			a.command("HDEL", key, player.UserID)
		} else {
			kept = append(kept, player)
		}
	}
	bulk(a, "HSET", key, 2, kept, func(p *backend.Player) { *a = append(*a, p.UserID, encodePlayer(order, p)) })
}

func (a *arguments) board(key string, change *backend.BoardChange) {
	bulk(a, "ZREM", key, 1, change.Remove, func(k backend.Key) { *a = append(*a, k.Member) })
	bulk(a, "ZADD", key, 2, change.Add, func(k backend.Key) { *a = append(*a, k.Score, k.Member) })
	if change.Lifetime > 0 {
		a.command("PEXPIRE", key, max(1, change.Lifetime.Milliseconds()))
	}
}

func (a *arguments) tallies(key string, tallies []backend.Tally) {
	for _, tally := range tallies {
		name := tallyName(tally.Group)
		a.command("HINCRBY", key, tallyPlayers+name, tally.Players)
		a.command("HINCRBY", key, tallyHigh+name, tally.Sum.High)
		a.command("HINCRBY", key, tallyLow+name, tally.Sum.Low)
		a.command("HINCRBY", key, tallySeqs+name, tally.Seqs)
	}
}
