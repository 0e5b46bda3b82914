package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
	"ladder/backend/shards"
)

// shardsLock is the advisory lock of whoever is changing shards.
const shardsLock = claimLock + 1

const shardColumns = "shard_id, location, url, drained"

// Shards implements backend.ShardTable.
func (s *Store) Shards(ctx context.Context) ([]shards.Shard, error) {
	return selectAll(ctx, s, pgx.RowToStructByPos[shards.Shard], "SELECT "+shardColumns+" FROM redis_shards ORDER BY number")
}

// PutShard implements backend.ShardTable.
func (s *Store) PutShard(ctx context.Context, location, url string) (shard shards.Shard, err error) {
	err = s.transact(ctx, callTimeout, func(ctx context.Context, tx pgx.Tx) error {
		// Numbering under a lock leaves no gaps, as a sequence would at each start.
		if _, err := tx.Exec(ctx, "LOCK TABLE redis_shards IN SHARE ROW EXCLUSIVE MODE"); err != nil {
			return err
		}
		rows, _ := tx.Query(ctx, `
			INSERT INTO redis_shards (number, location, url) SELECT coalesce(max(number), 0) + 1, $1, $2 FROM redis_shards
			ON CONFLICT (location) DO UPDATE SET url = $2 RETURNING `+shardColumns, location, url)
		shard, err = pgx.CollectOneRow(rows, pgx.RowToStructByPos[shards.Shard])
		return err
	})
	return shard, err
}

// SetDrained implements backend.ShardTable.
func (s *Store) SetDrained(ctx context.Context, shardID string, drained bool) error {
	return s.transact(ctx, callTimeout, func(ctx context.Context, tx pgx.Tx) error {
		_, err := tx.Exec(ctx, "UPDATE redis_shards SET drained = $2 WHERE shard_id = $1", shardID, drained)
		return err
	})
}

// LockShards implements backend.ShardTable.
func (s *Store) LockShards(ctx context.Context) (func(), error) {
	lock := &Claim{config: s.writes.Config().ConnConfig, lock: "SELECT pg_advisory_lock($1)", key: shardsLock}
	err := lock.take(ctx)
	if lock.lost.Load() {
		return nil, backend.ErrShardsBusy
	}
	return func() { _ = lock.Close() }, err
}
