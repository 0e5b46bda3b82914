package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"ladder/backend/events"
)

// listingLock is held while events are given their positions, so that those become visible in order.
const listingLock = claimLock + 2

// lockAndUseIndexes takes the advisory lock $1 for the rest of a transaction, and keeps that from scanning whole tables.
const lockAndUseIndexes = "SELECT pg_advisory_xact_lock($1), set_config('enable_seqscan', 'off', true)"

// EventIndex is the events.Index of a database. Games commit their events in no common order, so an event
// gets its position afterwards, from whoever next reads the feed.
type EventIndex struct {
	Store *Store
	// Flush, if there is a journal, empties it into the database.
	Flush func(context.Context) error
}

// After returns the events beyond a position, in order.
func (x *EventIndex) After(ctx context.Context, position int64, limit int) ([]events.Listed, error) {
	if err := x.listNew(ctx); err != nil {
		return nil, err
	}
	scan := func(row pgx.CollectableRow) (listed events.Listed, err error) {
		listed.Record, err = scanRecordAfter(row, &listed.Position)
		return listed, err
	}
	return selectAll(ctx, x.Store, longTimeout, scan, `
		SELECT feed_position, `+recordColumns+` FROM records
		WHERE class = 4 AND feed_position > $1 ORDER BY feed_position LIMIT $2`, position, limit)
}

// Last returns the position of the latest event, or 0.
func (x *EventIndex) Last(ctx context.Context) (int64, error) {
	if err := x.listNew(ctx); err != nil {
		return 0, err
	}
	return selectOne(ctx, x.Store, callTimeout, pgx.RowTo[int64], "SELECT coalesce(max(feed_position), 0) FROM records WHERE class = 4")
}

// listNew gives a position to each event that has none: by time, but never against the order of a game's log.
func (x *EventIndex) listNew(ctx context.Context) error {
	if x.Flush != nil {
		if err := x.Flush(ctx); err != nil {
			return err
		}
	}
	const unlisted = "records WHERE class = 4 AND feed_position IS NULL"
	hasNew, err := selectOne(ctx, x.Store, callTimeout, pgx.RowTo[bool], "SELECT EXISTS (SELECT FROM "+unlisted+")")
	if err != nil || !hasNew {
		return err
	}
	var batch pgx.Batch
	batch.Queue(lockAndUseIndexes, int64(listingLock))
	// The planner expects few new events, and would compare each of a burst with every other.
	batch.Queue("SET LOCAL enable_nestloop = off")
	batch.Queue(`
		WITH base AS MATERIALIZED (
			SELECT greatest(max(feed_position), (extract(epoch FROM clock_timestamp()) * 1000000)::bigint) AS position
			FROM records WHERE class = 4
		), new AS (
			SELECT game, seq, row_number() OVER (ORDER BY latest, game, seq) AS number
			FROM (SELECT game, seq, max(at) OVER (PARTITION BY game ORDER BY seq) AS latest FROM ` + unlisted + `) timed
		)
		UPDATE records r SET feed_position = base.position + new.number
		FROM base, new WHERE r.class = 4 AND r.feed_position IS NULL AND (r.game, r.seq) = (new.game, new.seq)`)
	return x.Store.execBatch(ctx, longTimeout, &batch)
}
