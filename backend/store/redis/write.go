package redis

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"ladder/backend"
)

// commandItems keeps a command's arguments within what Lua can unpack.
const commandItems = 1000

// Load implements backend.Ranks.
func (s *Store) Load(ctx context.Context, game *backend.Game, userIDs []string) (backend.Mark, []*backend.Player, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	args := make([]any, len(userIDs))
	for i, userID := range userIDs {
		args[i] = userID
	}
	started := time.Now()
	reply, err := loadScript.Run(ctx, s.client, gameKeys(s.prefix(game)), args...).Slice()
	if err != nil {
		return backend.Mark{}, nil, unavailable(err)
	}
	s.meters.RankCalls.Observe(len(userIDs), time.Since(started))
	players := make([]*backend.Player, len(userIDs))
	values, _ := reply[1].([]any)
	for i, value := range values {
		if value == nil {
			continue
		}
		if players[i], err = decodePlayer(game.Order, userIDs[i], value); err != nil {
			return backend.Mark{}, nil, s.distrust(ctx, game, err)
		}
	}
	return s.markOf(reply[0]), players, nil
}

// Scan implements backend.Ranks.
func (s *Store) Scan(ctx context.Context, game *backend.Game, token uint64) (backend.Mark, []*backend.Player, uint64, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	reply, err := scanScript.Run(ctx, s.client, gameKeys(s.prefix(game)), token, commandItems).Slice()
	if err != nil {
		return backend.Mark{}, nil, 0, unavailable(err)
	}
	pairs, _ := reply[2].([]any)
	players := make([]*backend.Player, len(pairs)/2)
	for i := range players {
		userID, _ := pairs[2*i].(string)
		if players[i], err = decodePlayer(game.Order, userID, pairs[2*i+1]); err != nil {
			return backend.Mark{}, nil, 0, s.distrust(ctx, game, err)
		}
	}
	next, _ := reply[1].(string)
	token, err = strconv.ParseUint(next, 10, 64)
	return s.markOf(reply[0]), players, token, err
}

// distrust drops the cursor of a game whose keys make no sense, so that it is rebuilt.
func (s *Store) distrust(ctx context.Context, game *backend.Game, cause error) error {
	s.client.Del(ctx, gameKeys(s.prefix(game))[0])
	return unavailable(cause)
}

// Apply implements backend.Ranks.
func (s *Store) Apply(ctx context.Context, game *backend.Game, update backend.Update) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	keys := gameKeys(s.prefix(game))
	args := make(arguments, 0, 16+16*len(update.Players))
	args = append(args, encodeCursor(update.From), encodeCursor(update.To), update.Clear, len(update.Boards))
	for board := range update.Boards {
		args = append(args, boardKey(s.prefix(game), board))
	}
	args = append(args, len(update.Tallies))
	for _, tally := range update.Tallies {
		args = append(args, tallyName(tally.Group))
	}
	args.players(keys[2], game.Order, update.Players)
	for board, change := range update.Boards {
		args.board(boardKey(s.prefix(game), board), change)
	}
	args.tallies(keys[3], update.Tallies)

	var then *script
	if update.Then != nil {
		then = newScript(game, len(update.Then.Queries))
		then.add(s.newRead(game, update.Then.Request))
	}
	started := time.Now()
	var reply *redis.Cmd
	pipelineErr := s.pipeline(ctx, func(run runner) {
		if reply == nil || reply.Err() != nil { // it may be only the read that has to be sent again
			reply = run(applyScript, keys, args)
		}
		if then != nil {
			then.reply = run(readScript, keys, then.args)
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
		s.share(then, pipelineErr)
		if reading, err := s.decode(ctx, then.reads[0]); err == nil {
			update.Then.Answer = &reading
		}
	}
	return nil
}

// arguments are those of apply.lua.
type arguments []any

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
