// Package postgres keeps the log, and what is derived from it, in PostgreSQL.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"ladder/backend"
	"ladder/backend/lib/batch"
	"ladder/migrations"
)

const (
	// callTimeout bounds an ordinary statement; one that moves many rows gets rowTimeout more for each.
	callTimeout = 5 * time.Second
	rowTimeout  = 200 * time.Microsecond
	// longTimeout bounds a statement whose size cannot be told beforehand.
	longTimeout = time.Minute
	poolSize    = 8
	// pingAfter is how long a connection may be idle and still be trusted. It is less than the quickest restart or
	// failover takes, after which each old connection would otherwise fail one request.
	pingAfter = 100 * time.Millisecond
)

// sessionSettings make a commit mean durable, free the locks of an instance that has hung, and
// keep a plan that was made for an empty table from being used on a full one.
const sessionSettings = `
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
	SET idle_in_transaction_session_timeout = '60s';
	SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3;
	SET default_transaction_isolation = 'read committed';
	SET jit = off;
	SET plan_cache_mode = force_custom_plan`

// readSettings keep every read on its index. A log outgrows its statistics within seconds, and a plan
// that scans or sorts all of it to return a few rows would be repeated for each chunk.
const readSettings = sessionSettings + "; SET enable_seqscan = off; SET enable_bitmapscan = off"

// appendSettings spare each append the planning of statements that can only go by the primary key, and
// soon take a game's lock from an instance that has hung while holding it.
const appendSettings = sessionSettings + `;
	SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off;
	SET idle_in_transaction_session_timeout = '5s'`

// archiveSettings do not wait for the disk, since all that the archive loses in a crash is worked out again.
// Its statements all go by a key, so they need no planning either.
const archiveSettings = sessionSettings + "; SET synchronous_commit = off; SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off"

// Store is one database. As a backend.Log it commits each append before it returns.
type Store struct {
	// Writers read while they hold a connection, so one pool could run out and deadlock; and long builds
	// of the archive must not keep appends waiting.
	reads, appends, writes, archiving *pgxpool.Pool
	games                             sync.Map // backend.GameKey → a backend.Head with its latest state
	bans                              banCache
	heads                             headReaders

	sharing *batch.Queue[*appendCall]
	sharers atomic.Int64 // quick appends that are under way
}

// Connect opens the database without changing it. It refuses one that can never work.
func Connect(ctx context.Context, url string) (*Store, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("postgres.url: %w", err)
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = poolSize
	}
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, callTimeout)
	config.ConnConfig.RuntimeParams["application_name"] = cmp.Or(config.ConnConfig.RuntimeParams["application_name"], "ladder")
	config.ShouldPing = func(_ context.Context, conn pgxpool.ShouldPingParams) bool { return conn.IdleDuration > pingAfter }
	if err := checkFitness(ctx, config.ConnConfig); err != nil {
		return nil, err
	}
	pool := func(size int32, settings string) *pgxpool.Pool {
		config := config.Copy()
		config.MaxConns = size
		config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
			_, err := conn.Exec(ctx, settings)
			return err
		}
		pool, _ := pgxpool.NewWithConfig(ctx, config) // fails only on a size below 1, which ParseConfig has refused
		return pool
	}
	s := &Store{
		reads:     pool(config.MaxConns, readSettings),
		appends:   pool(config.MaxConns, appendSettings),
		writes:    pool(4, sessionSettings),
		archiving: pool(4, archiveSettings),
	}
	s.sharing = batch.NewQueue(maxSharing, s.appendTogether)
	s.heads = newHeadReaders(s)
	return s, nil
}

// Open connects and brings the schema up to date. Instances may do so at the same time.
func Open(ctx context.Context, url string) (*Store, error) {
	s, err := Connect(ctx, url)
	if err != nil {
		return nil, err
	}
	if _, err := s.Prepare(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Prepare brings the schema up to date, and describes the database as it then is.
func (s *Store) Prepare(ctx context.Context) (Description, error) {
	if err := s.migrate(ctx); err != nil {
		return Description{}, fmt.Errorf("cannot set up the database's schema: %w", err)
	}
	info, err := s.Describe(ctx)
	if err == nil && !info.Fsync {
		slog.Warn("PostgreSQL is not safe for real scores", "error", ErrNoFsync)
	}
	return info, err
}

func (s *Store) migrate(ctx context.Context) error {
	db := stdlib.OpenDBFromPool(s.writes)
	defer db.Close()
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 120))
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, db, migrations.Files,
		goose.WithSessionLocker(locker), goose.WithTableName("ladder_migrations"))
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	current, known, err := provider.GetVersions(ctx)
	if err == nil && current > known {
		return fmt.Errorf("it is at version %d, from a later Ladder; this one knows up to %d", current, known)
	}
	return err
}

// Close closes the connections.
func (s *Store) Close() error {
	s.reads.Close()
	s.appends.Close()
	s.writes.Close()
	s.archiving.Close()
	return nil
}

// unavailable marks a failure of the database as one that may pass. It leaves Ladder's own errors as they are.
func unavailable(err error) error {
	if _, ours := errors.AsType[*backend.Error](err); ours || err == nil {
		return err
	}
	return backend.ErrStorage.Because(fmt.Errorf("postgres: %w", err))
}

// hasCode reports whether PostgreSQL refused a statement with that SQLSTATE.
func hasCode(err error, code string) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.Code == code
}

// selectAll returns the rows of a query.
func selectAll[T any](ctx context.Context, s *Store, limit time.Duration, scan pgx.RowToFunc[T], sql string, args ...any) ([]T, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	rows, _ := s.reads.Query(ctx, sql, args...) // CollectRows reports the error
	items, err := pgx.CollectRows(rows, scan)
	return items, unavailable(err)
}

// selectOne returns the row of a query that always has exactly one.
func selectOne[T any](ctx context.Context, s *Store, limit time.Duration, scan pgx.RowToFunc[T], sql string, args ...any) (one T, err error) {
	rows, err := selectAll(ctx, s, limit, scan, sql, args...)
	if err != nil {
		return one, err
	}
	return rows[0], nil
}

// transact runs do in a transaction.
func transact(ctx context.Context, pool *pgxpool.Pool, limit time.Duration, do func(context.Context, pgx.Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return unavailable(pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error { return do(ctx, tx) }))
}

// execBatch runs statements in one transaction. It commits only after their replies have come, so a
// statement that has timed out cannot take effect later.
func (s *Store) execBatch(ctx context.Context, limit time.Duration, statements *pgx.Batch) error {
	return transact(ctx, s.writes, limit, func(ctx context.Context, tx pgx.Tx) error { return tx.SendBatch(ctx, statements).Close() })
}

// execAlone is execBatch while nobody else writes to a table. The lock cannot be part of the batch: preparing
// the other statements takes a weaker lock first, and two callers who both had that would deadlock.
func (s *Store) execAlone(ctx context.Context, table string, statements *pgx.Batch) error {
	return transact(ctx, s.writes, callTimeout, func(ctx context.Context, tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "LOCK TABLE "+table+" IN SHARE ROW EXCLUSIVE MODE"); err != nil {
			return err
		}
		return tx.SendBatch(ctx, statements).Close()
	})
}

// exec is execBatch for one statement.
func (s *Store) exec(ctx context.Context, limit time.Duration, sql string, args ...any) error {
	var statements pgx.Batch
	statements.Queue(sql, args...)
	return s.execBatch(ctx, limit, &statements)
}

// into returns a callback that scans a queued query's one row.
func into(targets ...any) func(pgx.Row) error {
	return func(row pgx.Row) error { return row.Scan(targets...) }
}

// collectInto returns a callback that collects a queued query's rows.
func collectInto[T any](items *[]T, scan pgx.RowToFunc[T]) func(pgx.Rows) error {
	return func(rows pgx.Rows) (err error) {
		*items, err = pgx.CollectRows(rows, scan)
		return err
	}
}

func timeFor(rows int) time.Duration { return callTimeout + time.Duration(rows)*rowTimeout }
