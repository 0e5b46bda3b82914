package redis

import (
	"context"
	"errors"
	"log/slog"
	"strconv"
	"time"

	"ladder/backend"
	"ladder/backend/lib/batch"
	"ladder/backend/shards"
)

var (
	loadScript   = newScript("ranks", "load")
	lookupScript = newScript("ranks", "lookup")
	scanScript   = newScript("ranks", "scan")
	applyScript  = newScript("ranks", "apply")
	readScript   = newScript("ranks", "read")
)

// Store is the backend.Ranks on one Redis server, with a sorted set for each board.
type Store struct {
	server    *server
	meters    *backend.Meters
	reads     *batch.Queue[*read]
	cursors   cursorCache
	partition string // the part of each key that tells a partition from the others on this server
}

// Open connects to Redis, and refuses one that is down or unfit. One that takes no writes may recover,
// and scores can be taken meanwhile.
func Open(ctx context.Context, url string, meters *backend.Meters) (*Store, error) {
	s, err := Dial(url, meters)
	if err != nil {
		return nil, err
	}
	if _, err := s.Probe(ctx); errors.Is(err, shards.ErrNoWrites) {
		slog.Warn("scores are taken, but not ranked until Redis takes writes", "error", err)
	} else if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Dial returns a store that connects when it is first used.
func Dial(url string, meters *backend.Meters) (*Store, error) {
	server, err := dial(url, 3*time.Second)
	if err != nil {
		return nil, err
	}
	s := &Store{server: server, meters: meters, cursors: newCursorCache()}
	s.reads = batch.NewQueue(maxWaitingReads, s.readAll)
	return s, nil
}

// Partition returns the store of one partition of each game. It shares the connections.
func (s *Store) Partition(index, of int) backend.Ranks {
	if of == 1 {
		return s
	}
	part := *s
	part.partition = partitionName(index)
	return &part
}

// Close waits for the reads that are under way.
func (s *Store) Close() error {
	s.reads.Wait()
	return s.server.client.Close()
}

// Location returns the server's address and database, which unlike its URL hold no password.
func (s *Store) Location() string { return s.server.location() }

// Load returns each user's state, or nil where there is none.
func (s *Store) Load(ctx context.Context, game *backend.Game, userIDs []string) (backend.Mark, []*backend.Player, error) {
	started, keys := time.Now(), s.keysOf(game)
	reply, err := s.server.run(ctx, loadScript, keys.forScripts(), appendStrings(nil, userIDs)...).Slice()
	if err != nil {
		return backend.Mark{}, nil, unavailable(err)
	}
	s.meters.RankCalls.Observe(len(userIDs), time.Since(started))
	mark := s.markOf(keys, reply[0])
	players, err := decodeEach(game, mark, reply[1], func(r *reader, i int) *backend.Player { return r.newPlayer(userIDs[i]) })
	if err != nil {
		return backend.Mark{}, nil, s.distrust(ctx, game, err)
	}
	return mark, players, nil
}

// Lookup returns parts and tallies, or nil where there is none.
func (s *Store) Lookup(ctx context.Context, game *backend.Game, parts []backend.PartID, tallyIDs []string) (backend.Found, error) {
	args := append(make([]any, 0, 1+len(parts)+len(tallyIDs)), len(parts))
	for _, id := range parts {
		args = append(args, partField(id))
	}
	keys := s.keysOf(game)
	reply, err := s.server.run(ctx, lookupScript, keys.forScripts(), appendStrings(args, tallyIDs)...).Slice()
	if err != nil {
		return backend.Found{}, unavailable(err)
	}
	found := backend.Found{Mark: s.markOf(keys, reply[0])}
	var partsErr, talliesErr error
	found.Parts, partsErr = decodeEach(game, found.Mark, reply[1], func(r *reader, _ int) backend.Part { return r.part() })
	found.Tallies, talliesErr = decodeEach(game, found.Mark, reply[2], func(r *reader, i int) *backend.Tally { return r.tally(tallyIDs[i]) })
	if err := errors.Join(partsErr, talliesErr); err != nil {
		return backend.Found{}, s.distrust(ctx, game, err)
	}
	return found, nil
}

// decodeEach decodes the values that HMGET has returned. It leaves those that are missing zero, and all of
// them if the mark is not readable.
func decodeEach[T any](game *backend.Game, mark backend.Mark, reply any, decode func(r *reader, i int) T) ([]T, error) {
	values, _ := reply.([]any)
	decoded := make([]T, len(values))
	if !isReadable(mark.Cursor) {
		return decoded, nil
	}
	r := reader{order: game.Order}
	for i, value := range values {
		if text, found := value.(string); found {
			r.rest = text
			decoded[i] = decode(&r, i)
			if !r.isDone() {
				return nil, errUnreadable
			}
		}
	}
	return decoded, nil
}

// Scan takes one step of an HSCAN over the game's players.
func (s *Store) Scan(ctx context.Context, game *backend.Game, token uint64) (backend.Mark, []*backend.Player, uint64, error) {
	keys := s.keysOf(game)
	reply, err := s.server.run(ctx, scanScript, keys.forScripts(), token, commandItems).Slice()
	if err != nil {
		return backend.Mark{}, nil, 0, unavailable(err)
	}
	mark := s.markOf(keys, reply[0])
	if !isReadable(mark.Cursor) {
		return mark, nil, 0, nil
	}
	pairs, _ := reply[2].([]any)
	players := make([]*backend.Player, len(pairs)/2)
	r := reader{order: game.Order}
	for i := range players {
		userID, _ := pairs[2*i].(string)
		r.rest, _ = pairs[2*i+1].(string)
		players[i] = r.newPlayer(userID)
		if !r.isDone() {
			return backend.Mark{}, nil, 0, s.distrust(ctx, game, errUnreadable)
		}
	}
	next, _ := reply[1].(string)
	token, err = strconv.ParseUint(next, 10, 64)
	return mark, players, token, err
}

// distrust drops the cursor of a game whose keys make no sense, so that it is rebuilt.
func (s *Store) distrust(ctx context.Context, game *backend.Game, cause error) error {
	ctx, cancel := context.WithTimeout(ctx, s.server.timeout)
	defer cancel()
	s.server.client.Del(ctx, s.keysOf(game).cursor())
	return unavailable(cause)
}

// markOf must be called after the reply has come, since the connection that brought it may have started
// a new epoch.
func (s *Store) markOf(keys gameKeys, cursor any) backend.Mark {
	text, _ := cursor.(string)
	return backend.Mark{Cursor: s.cursors.decode(keys, text), Epoch: s.server.epoch.Load()}
}

// unavailable tells the caller to try again.
func unavailable(err error) error { return backend.ErrCatchingUp.Because(wrap(err)) }
