package redis

import (
	"context"
	"errors"
	"log/slog"
	"strconv"
	"sync/atomic"
	"time"

	"ladder/backend"
	"ladder/backend/lib/batch"
	"ladder/backend/shards"
)

var (
	loadScript  = newScript("ranks", "load")
	scanScript  = newScript("ranks", "scan")
	applyScript = newScript("ranks", "apply")
	readScript  = newScript("ranks", "read")
)

// Store is the backend.Ranks on one Redis server, with a sorted set for each board.
type Store struct {
	server     *server
	meters     *backend.Meters
	reads      *batch.Queue[*read]
	lastCursor *atomic.Pointer[decodedCursor]
	partition  string // the part of each key that tells a partition from the others on this server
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
	s := &Store{server: server, meters: meters, lastCursor: new(atomic.Pointer[decodedCursor])}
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
	started := time.Now()
	reply, err := s.server.run(ctx, loadScript, s.keysOf(game).forScripts(), appendStrings(nil, userIDs)...).Slice()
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
		players[i], err = decodePlayer(game.Order, userIDs[i], value)
		if err != nil {
			return backend.Mark{}, nil, s.distrust(ctx, game, err)
		}
	}
	return s.markOf(reply[0]), players, nil
}

// Scan takes one step of an HSCAN over the game's players.
func (s *Store) Scan(ctx context.Context, game *backend.Game, token uint64) (backend.Mark, []*backend.Player, uint64, error) {
	reply, err := s.server.run(ctx, scanScript, s.keysOf(game).forScripts(), token, commandItems).Slice()
	if err != nil {
		return backend.Mark{}, nil, 0, unavailable(err)
	}
	pairs, _ := reply[2].([]any)
	players := make([]*backend.Player, len(pairs)/2)
	for i := range players {
		userID, _ := pairs[2*i].(string)
		players[i], err = decodePlayer(game.Order, userID, pairs[2*i+1])
		if err != nil {
			return backend.Mark{}, nil, 0, s.distrust(ctx, game, err)
		}
	}
	next, _ := reply[1].(string)
	token, err = strconv.ParseUint(next, 10, 64)
	return s.markOf(reply[0]), players, token, err
}

// distrust drops the cursor of a game whose keys make no sense, so that it is rebuilt.
func (s *Store) distrust(ctx context.Context, game *backend.Game, cause error) error {
	ctx, cancel := context.WithTimeout(ctx, s.server.timeout)
	defer cancel()
	s.server.client.Del(ctx, s.keysOf(game).cursor())
	return unavailable(cause)
}

// decodedCursor saves decoding the same cursor for one read after another.
type decodedCursor struct {
	text   any
	cursor backend.Cursor
}

// markOf must be called after the reply has come, since the connection that brought it may have started
// a new epoch.
func (s *Store) markOf(text any) backend.Mark {
	last := s.lastCursor.Load()
	if last == nil || last.text != text {
		last = &decodedCursor{text, decodeCursor(text)}
		s.lastCursor.Store(last)
	}
	return backend.Mark{Cursor: last.cursor, Epoch: s.server.epoch.Load()}
}

// unavailable tells the caller to try again.
func unavailable(err error) error { return backend.ErrCatchingUp.Because(wrap(err)) }
