package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
	"ladder/backend/shards"
)

// shardsLock is the advisory lock of whoever is changing shards.
const shardsLock = claimLock + 1

const shardColumns = "shard_id, location, url, drained"

// Shards lists the Redis servers, in the order in which they were added.
func (s *Store) Shards(ctx context.Context) ([]shards.Shard, error) {
	return selectAll(ctx, s, callTimeout, pgx.RowToStructByPos[shards.Shard], "SELECT "+shardColumns+" FROM redis_shards ORDER BY number")
}

// PutShard adds a shard, or gives the one at that location a new URL. It numbers shards under a lock, since
// a sequence would leave a gap at each start.
func (s *Store) PutShard(ctx context.Context, location, url string) (shard shards.Shard, err error) {
	var batch pgx.Batch
	batch.Queue(`
		INSERT INTO redis_shards (number, location, url) SELECT coalesce(max(number), 0) + 1, $1, $2 FROM redis_shards
		ON CONFLICT (location) DO UPDATE SET url = $2 RETURNING `+shardColumns, location, url,
	).QueryRow(into(&shard.ID, &shard.Location, &shard.URL, &shard.Drained))
	err = s.execAlone(ctx, "redis_shards", &batch)
	return shard, err
}

// SetDrained says whether a shard is to get no new games.
func (s *Store) SetDrained(ctx context.Context, shardID string, drained bool) error {
	return s.exec(ctx, callTimeout, "UPDATE redis_shards SET drained = $2 WHERE shard_id = $1", shardID, drained)
}

// LockShards keeps every other instance from changing shards until unlock, or fails with ErrShardsBusy.
func (s *Store) LockShards(ctx context.Context) (unlock func(), err error) {
	lock, err := s.advisoryLock(ctx, "pg_advisory_lock", shardsLock)
	if errors.Is(err, ErrClaimed) {
		return nil, backend.ErrShardsBusy
	}
	return func() { _ = lock.Close() }, err
}
