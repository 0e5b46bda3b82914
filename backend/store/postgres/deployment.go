package postgres

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Description is what the operator may want to know of the database.
type Description struct {
	ID         string // tells this database from any other; empty before its first use
	Generation int64  // see NextGeneration
	Stage      string // that last ran on it; empty if none has said
	Version    string
	Fsync      bool
}

// Describe changes nothing, and works before the schema is there.
func (s *Store) Describe(ctx context.Context) (Description, error) {
	var d Description
	var used bool
	err := s.reads.QueryRow(ctx, `SELECT current_setting('server_version'), current_setting('fsync') = 'on',
		to_regclass('deployment') IS NOT NULL`).Scan(&d.Version, &d.Fsync, &used)
	if err == nil && used {
		err = s.reads.QueryRow(ctx, `
			SELECT value,
				coalesce((SELECT value::bigint FROM deployment WHERE name = 'generation'), 0),
				coalesce((SELECT value FROM deployment WHERE name = 'stage'), '')
			FROM deployment WHERE name = 'id'`).Scan(&d.ID, &d.Generation, &d.Stage)
	}
	return d, unavailable(err)
}

// DescribeAt describes a database without setting up the schema, so that an empty one stays empty.
func DescribeAt(ctx context.Context, url string) (Description, error) {
	s, err := Connect(ctx, url)
	if err != nil {
		return Description{}, err
	}
	defer s.Close()
	return s.Describe(ctx)
}

// NoteStage lets a directory that a dump is restored into run the stage that the dump was taken at.
func (s *Store) NoteStage(ctx context.Context, stage string) error {
	return s.exec(ctx, callTimeout, "INSERT INTO deployment VALUES ('stage', $1) ON CONFLICT (name) DO UPDATE SET value = $1", stage)
}

// Agree stores those of the proposed values that the database lacks, and returns all that it then holds.
// Of instances that propose at the same time, one wins.
func (s *Store) Agree(ctx context.Context, proposed map[string]string) (map[string]string, error) {
	for {
		agreed, err := selectOne(ctx, s, callTimeout, pgx.RowTo[map[string]string], "SELECT json_object_agg(name, value) FROM deployment")
		if err != nil || hasAllKeys(agreed, proposed) {
			return agreed, err
		}
		err = s.exec(ctx, callTimeout, "INSERT INTO deployment SELECT * FROM json_each_text($1) ORDER BY key ON CONFLICT DO NOTHING", proposed)
		if err != nil {
			return nil, err
		}
	}
}

func hasAllKeys(values, wanted map[string]string) bool {
	for name := range wanted {
		if _, there := values[name]; !there {
			return false
		}
	}
	return true
}

// Replace changes a value that was agreed on.
func (s *Store) Replace(ctx context.Context, name, old, value string) (replaced bool, err error) {
	var batch pgx.Batch
	batch.Queue("UPDATE deployment SET value = $3 WHERE name = $1 AND value = $2", name, old, value).Exec(func(updated pgconn.CommandTag) error {
		replaced = updated.RowsAffected() > 0
		return nil
	})
	err = s.execBatch(ctx, callTimeout, &batch)
	return replaced, err
}

// Inspect describes what the database holds.
func (s *Store) Inspect(ctx context.Context) *Info {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var info Info
	err := s.reads.QueryRow(ctx, `
		SELECT pg_database_size(current_database()),
			(SELECT coalesce(sum(head), 0) FROM leaderboard_registry),
			(SELECT count(*) FROM periods WHERE built_seq > 0),
			(SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND granted AND (classid::bigint << 32) + objid::bigint = $1
				AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))`, int64(claimLock),
	).Scan(&info.Bytes, &info.Records, &info.Periods, &info.Instances)
	info.Up = err == nil
	return &info
}

// NextGeneration counts a start, a stop or a spell of writing. If the count is below one that has been
// seen, the database was restored from a backup, and it fails with ErrDiverged.
func (s *Store) NextGeneration(ctx context.Context, seen int64) (int64, error) {
	return s.raiseGeneration(ctx, 1, seen)
}

// AcceptGeneration makes the database pass as current for every directory, also those whose counts are not
// known here. It jumps to the time in microseconds, which no count that grows by ones can have reached.
func (s *Store) AcceptGeneration(ctx context.Context, seen int64) (int64, error) {
	return s.raiseGeneration(ctx, max(seen+1, time.Now().UnixMicro()), seen)
}

// raiseGeneration adds one, or more to reach atLeast. It changes nothing unless the result is above seen.
func (s *Store) raiseGeneration(ctx context.Context, atLeast, seen int64) (generation int64, err error) {
	err = transact(ctx, s.writes, callTimeout, func(ctx context.Context, tx pgx.Tx) error {
		err := tx.QueryRow(ctx, `
			INSERT INTO deployment AS d VALUES ('generation', $1::bigint::text)
			ON CONFLICT (name) DO UPDATE SET value = greatest(d.value::bigint + 1, $1)::text
			RETURNING value::bigint`, atLeast).Scan(&generation)
		if err == nil && generation <= seen {
			return fmt.Errorf("%w: it is older than when this instance last used it", ErrDiverged)
		}
		return err
	})
	return generation, err
}

// Info describes the database.
type Info struct {
	Up        bool  `json:"up"`
	Bytes     int64 `json:"bytes"`
	Records   int64 `json:"records"`
	Backlog   int64 `json:"backlog"` // records that wait in the journal
	Periods   int64 `json:"periods"` // finished ones that have their tables
	Instances int64 `json:"instances"`
}
