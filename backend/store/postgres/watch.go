package postgres

import (
	"context"
	"maps"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
)

// headHash stands for a row of the registry. It is short enough that the sum over all games fits a bigint.
const headHash = "interval_hash_extended(head_at - 'epoch', id # head) >> 24"

// headWatch finds the heads that have moved by the transaction ids that PostgreSQL keeps in every row, so it
// needs no counter or index that appends would have to write. Those ids say nothing of a row that is deleted or
// has gone back. So it also keeps a hash of each row, whose sum must come to the database's own.
type headWatch struct {
	store  *Store
	last   moment
	hashes map[backend.GameKey]int64
	sum    int64
}

// moment is one state of the database.
type moment struct {
	Epoch    string
	Snapshot string // changes with every commit
	Oldest   uint32 // every transaction before this one had ended
}

// WatchHeads returns a watch for one caller.
func (s *Store) WatchHeads() backend.HeadWatch { return &headWatch{store: s} }

// Next reads no table while nothing is committed.
func (w *headWatch) Next(ctx context.Context, also []backend.GameKey) (backend.Changes, error) {
	now, err := selectOne(ctx, w.store, callTimeout, pgx.RowToStructByPos[moment],
		"SELECT ("+selectEpoch+"), snapshot::text, pg_snapshot_xmin(snapshot)::xid FROM pg_current_snapshot() snapshot")
	switch {
	case err != nil:
		return backend.Changes{}, err
	case now.Epoch != w.last.Epoch:
		return w.startAfresh(ctx, now)
	case now == w.last && len(also) == 0:
		return backend.Changes{}, nil
	}
	rows, sum, err := w.readWritten(ctx, also)
	if err != nil {
		return backend.Changes{}, err
	}
	named := make(map[backend.GameKey]bool, len(also))
	for _, game := range also {
		named[game] = true
	}
	var wanted []headRow
	moved := map[backend.GameKey]int64{}
	expected := w.sum
	for _, row := range rows {
		if old := w.hashes[row.key]; row.hash != old || named[row.key] {
			wanted = append(wanted, row.headRow)
			moved[row.key] = row.hash
			expected += row.hash - old
		}
	}
	if sum != expected {
		return w.startAfresh(ctx, now)
	}
	heads, err := w.store.withStates(ctx, wanted)
	if err != nil {
		return backend.Changes{}, err
	}
	maps.Copy(w.hashes, moved)
	w.last, w.sum = now, sum
	return backend.Changes{Heads: heads}, nil
}

type hashedRow struct {
	headRow
	hash int64
}

// readWritten returns the rows that may have been written since the last call, and those of some more games. The
// sum of all the rows' hashes is of the same moment.
func (w *headWatch) readWritten(ctx context.Context, also []backend.GameKey) (rows []hashedRow, sum int64, _ error) {
	scan := func(row pgx.CollectableRow) (hashed hashedRow, err error) {
		hashed.headRow, err = scanHeadBefore(row, &hashed.hash)
		return hashed, err
	}
	var batch pgx.Batch
	batch.Queue("BEGIN ISOLATION LEVEL REPEATABLE READ")
	batch.Queue("SET LOCAL enable_seqscan = on")
	batch.Queue("SELECT "+headColumns+", "+headHash+" FROM leaderboard_registry WHERE age(xmin) <= age($1::xid) OR id = ANY($2)",
		w.last.Oldest, also).Query(collectInto(&rows, scan))
	batch.Queue("SELECT coalesce(sum(" + headHash + "), 0)::bigint FROM leaderboard_registry").QueryRow(into(&sum))
	batch.Queue("COMMIT")
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	err := w.store.reads.SendBatch(ctx, &batch).Close()
	return rows, sum, unavailable(err)
}

// startAfresh reads every row's hash. now must be from before that.
func (w *headWatch) startAfresh(ctx context.Context, now moment) (backend.Changes, error) {
	hashes, err := selectOne(ctx, w.store, callTimeout, pgx.RowTo[map[backend.GameKey]int64],
		"SELECT coalesce(json_object_agg(id, "+headHash+"), '{}') FROM leaderboard_registry")
	if err != nil {
		return backend.Changes{}, err
	}
	w.last, w.hashes, w.sum = now, hashes, 0
	for _, hash := range hashes {
		w.sum += hash
	}
	return backend.Changes{All: true}, nil
}
