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
	args := applyArguments(keys, game, update)
	var then *readGroup
	if update.Then != nil {
		read := s.newRead(game, update.Then.Request)
		then = newReadGroup(read.source, len(update.Then.Queries))
		then.add(read)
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

func applyArguments(keys gameKeys, game *backend.Game, update backend.Update) arguments {
	args := make(arguments, 0, 16+12*len(update.Players)+8*len(update.Boards))
	args = append(args, encodeCursor(update.From), encodeCursor(update.To), update.Clear, time.Now().UnixMilli())
	var players, tallies, parts hashChange
	for _, player := range update.Players {
		players.set(player.UserID, encodePlayer(game.Order, player), player.IsBlank())
	}
	for _, tally := range update.Tallies {
		tallies.set(tally.ID, encodeTally(game, tally), tally.IsBlank())
	}
	for id, part := range update.Parts {
		parts.set(partField(id), encodePart(part), len(part) == 0)
	}
	args.hash(keys.players(), players)
	args.hash(keys.tallies(), tallies)
	args.hash(keys.parts(), parts)
	for board, change := range update.Boards {
		args.board(keys.board(board), change)
	}
	return args
}

// hashChange lists the fields that leave a hash, and the fields and values that it gets.
type hashChange struct{ remove, add []any }

func (c *hashChange) set(field string, value []byte, blank bool) {
	if blank {
		c.remove = append(c.remove, field)
	} else {
		c.add = append(c.add, field, value)
	}
}

func (a *arguments) hash(key string, change hashChange) {
	if len(change.remove) > 0 || len(change.add) > 0 {
		*a = append(*a, "hash", key, 0, len(change.add), len(change.remove))
		*a = append(append(*a, change.add...), change.remove...)
	}
}

func (a *arguments) board(key string, change *backend.BoardChange) {
	var lifetime int64
	if change.Lifetime > 0 {
		lifetime = max(1, change.Lifetime.Milliseconds())
	}
	removed := notAddedAgain(change)
	*a = append(*a, "zset", key, lifetime, 2*len(change.Add), len(removed))
	for _, key := range change.Add {
		*a = append(*a, key.Score, key.Member)
	}
	for _, key := range removed {
		*a = append(*a, key.Member)
	}
}

// notAddedAgain returns the keys that leave a board, but for those whose members come back with another score.
func notAddedAgain(change *backend.BoardChange) []backend.Key {
	if len(change.Remove) == 0 {
		return nil
	}
	added := make(map[string]bool, len(change.Add))
	for _, key := range change.Add {
		added[key.Member] = true
	}
	return slices.DeleteFunc(slices.Clone(change.Remove), func(key backend.Key) bool { return added[key.Member] })
}
