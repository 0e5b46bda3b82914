package redis

import (
	"cmp"
	"context"
	"time"

	"github.com/redis/go-redis/v9"

	"ladder/backend"
)

// Apply makes an update in one script, and the read that is to follow it in the same round trip.
func (s *Store) Apply(ctx context.Context, game *backend.Game, update backend.Update) error {
	keys := s.keysOf(game)
	from, to := s.cursors.encode(keys, update.From), encodeCursor(update.To)
	args := make(arguments, 0, 16+12*len(update.Players)+8*len(update.Boards))
	args = append(args, from, to, update.Clear, time.Now().UnixMilli())
	args.changes(keys, game, update)
	var then *readGroup
	if update.Then != nil {
		read := s.newRead(game, update.Then.Request)
		then = &readGroup{source: read.source}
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
	s.cursors.remember(keys, update.To, to)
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

func (a *arguments) changes(keys gameKeys, game *backend.Game, update backend.Update) {
	var players, tallies, parts hashChange
	players.add = make([]any, 0, 2*len(update.Players))
	encoded := make([]byte, 0, 64*len(update.Players))
	for _, player := range update.Players {
		start := len(encoded)
		encoded = appendPlayer(encoded, game.Order, player)
		players.set(player.UserID, encoded[start:], player.IsBlank())
	}
	for _, tally := range update.Tallies {
		tallies.set(tally.ID, encodeTally(game, tally), tally.IsBlank())
	}
	for id, part := range update.Parts {
		parts.set(partField(id), encodePart(part), len(part) == 0)
	}
	a.hash(keys.players(), players)
	a.hash(keys.tallies(), tallies)
	a.hash(keys.parts(), parts)
	for board, change := range update.Boards {
		a.board(keys.board(board), change)
	}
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
		*a = append(*a, "hash", key, 0, len(change.remove), len(change.add))
		*a = append(append(*a, change.remove...), change.add...)
	}
}

func (a *arguments) board(key string, change *backend.BoardChange) {
	var lifetime int64
	if change.Lifetime > 0 {
		lifetime = max(1, change.Lifetime.Milliseconds())
	}
	*a = append(*a, "zset", key, lifetime, len(change.Remove), 2*len(change.Add))
	for _, key := range change.Remove {
		*a = append(*a, key.Member)
	}
	for _, key := range change.Add {
		*a = append(*a, key.Score, key.Member)
	}
}
