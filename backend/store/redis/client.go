// Package redis keeps ranks in Redis sorted sets. Each change and each read is one Lua script that
// also checks the game's cursor, so a Redis that was flushed or rolled back is never believed.
package redis

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"ladder/backend"
	"ladder/backend/lib/batch"
	"ladder/backend/shards"
	"ladder/backend/store/redis/redisconn"
)

// callTimeout bounds one round trip.
const callTimeout = 3 * time.Second

// Store implements backend.Ranks on one Redis server.
type Store struct {
	*connection
	partition string // the part of each key that tells a partition from the others on this server
}

// Partition returns the store of one partition of each game. It shares the connection.
func (s *Store) Partition(index, of int) backend.Ranks {
	if of == 1 {
		return s
	}
	return &Store{s.connection, "p" + strconv.Itoa(index) + ":"}
}

type connection struct {
	client *redis.Client
	meters *backend.Meters
	reads  *batch.Queue[*read]
	last   atomic.Pointer[decodedCursor]

	mu    sync.Mutex
	runID string
	epoch atomic.Uint64 // counts the server's restarts and failovers, as far as we have seen them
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
	options, err := redisconn.Options(url)
	if err != nil {
		return nil, err
	}
	s := &Store{connection: &connection{meters: meters}}
	options.OnConnect = s.noteServer
	s.client = redis.NewClient(options)
	s.reads = batch.NewQueue(maxWaitingReads, s.readAll)
	return s, nil
}

// Close waits for the reads that are under way.
func (s *Store) Close() error {
	s.reads.Wait()
	return s.client.Close()
}

// noteServer starts a new epoch if a connection leads to another process than the last one did.
func (s *Store) noteServer(ctx context.Context, conn *redis.Conn) error {
	runID := conn.InfoMap(ctx, "server").Item("Server", "run_id")
	s.mu.Lock()
	defer s.mu.Unlock()
	if runID != s.runID || runID == "" {
		s.runID = runID
		s.epoch.Add(1)
	}
	return nil
}

// Location returns the server's address and database, which unlike its URL hold no password.
func (s *Store) Location() string { return redisconn.Location(s.client) }

// decodedCursor saves decoding the same cursor for one read after another.
type decodedCursor struct {
	text   any
	cursor backend.Cursor
}

// markOf must be called after the reply has come, as a new epoch starts with the connection it came by.
func (s *Store) markOf(text any) backend.Mark {
	last := s.last.Load()
	if last == nil || last.text != text {
		last = &decodedCursor{text, decodeCursor(text)}
		s.last.Store(last)
	}
	return backend.Mark{Cursor: last.cursor, Epoch: s.epoch.Load()}
}

func unavailable(err error) error { return backend.ErrCatchingUp.Because(fmt.Errorf("redis: %w", err)) }
