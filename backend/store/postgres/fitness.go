package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// oldestVersion has every function that Ladder uses.
const oldestVersion = 13

const (
	standbyProblem  = "this PostgreSQL is a standby, which takes no writes; promote it, or give the primary in postgres.url"
	readOnlyProblem = "the database is read-only; turn default_transaction_read_only off for it and for Ladder's user"
	rightsProblem   = "this user may not write Ladder's tables; make it the owner of the database and of the tables"
	poolerProblem   = "postgres.url leads to a pooler in transaction or statement mode, which breaks Ladder's session locks; " +
		"connect directly, or set pool_mode = session"
	encodingProblem = "the database is encoded in %s, which cannot hold every name. To convert it, stop every instance and run " +
		"`pg_dump --format=custom --encoding=UTF8 --file=ladder.dump OLD_URL`, " +
		"`psql OLD_URL -c \"CREATE DATABASE ladder_utf8 TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C'\"` and " +
		"`pg_restore --no-owner --no-acl --single-transaction --dbname=NEW_URL ladder.dump`; then set postgres.url to the new one"
)

// ErrNoFsync does not stop a start, since a database for tests is often set so on purpose.
var ErrNoFsync = errors.New("fsync is off, so a power cut can lose acknowledged scores; turn it on in postgresql.conf")

// checkFitness fails if the database cannot be reached, or can never work. It changes nothing.
func checkFitness(ctx context.Context, config *pgx.ConnConfig) error {
	ctx, cancel := context.WithTimeout(ctx, 2*config.ConnectTimeout+callTimeout)
	defer cancel()
	var conns [2]*pgx.Conn
	for i := range conns {
		conn, err := pgx.ConnectConfig(ctx, config)
		if err != nil {
			return fmt.Errorf("cannot use PostgreSQL; check that it runs, and postgres.url: %w", err)
		}
		defer func() { _ = conn.Close(ctx) }() // the server lets go either way
		conns[i] = conn
	}
	if err := checkSessions(ctx, conns[0].PgConn(), conns[1].PgConn()); err != nil {
		return err
	}
	return checkSettings(ctx, conns[0])
}

// checkSessions fails unless two connections each keep a server process to themselves. A pooler either
// gives both the one that was last used, or gives each a different one from statement to statement.
// It prepares no statement, which would stay behind in the pooler's sessions.
func checkSessions(ctx context.Context, a, b *pgconn.PgConn) error {
	processOf := map[*pgconn.PgConn]string{}
	for _, conn := range []*pgconn.PgConn{a, a, b, b, a, a, b, b} {
		results, err := conn.Exec(ctx, "SELECT pg_backend_pid()").ReadAll()
		if err != nil {
			return fmt.Errorf("cannot use PostgreSQL: ask for the session's process: %w", err)
		}
		process := string(results[0].Rows[0][0])
		processOf[conn] = cmp.Or(processOf[conn], process)
		if processOf[conn] != process || processOf[a] == processOf[b] {
			return errors.New(poolerProblem)
		}
	}
	return nil
}

func checkSettings(ctx context.Context, conn *pgx.Conn) error {
	var version int
	var encoding string
	var standby, readOnly, mayWrite bool
	err := conn.QueryRow(ctx, `
		SELECT current_setting('server_version_num')::int / 10000, current_setting('server_encoding'), pg_is_in_recovery(),
			current_setting('transaction_read_only')::bool,
			coalesce(has_table_privilege(to_regclass('records'), 'INSERT'), has_schema_privilege(current_schema(), 'CREATE'), false)`,
	).Scan(&version, &encoding, &standby, &readOnly, &mayWrite)
	switch {
	case err != nil:
		return fmt.Errorf("cannot use PostgreSQL: read its settings: %w", err)
	case version < oldestVersion:
		return fmt.Errorf("PostgreSQL %d is too old; Ladder needs %d or later", version, oldestVersion)
	case encoding != "UTF8":
		return fmt.Errorf(encodingProblem, encoding)
	case standby:
		return errors.New(standbyProblem)
	case readOnly:
		return errors.New(readOnlyProblem)
	case !mayWrite:
		return errors.New(rightsProblem)
	default:
		return nil
	}
}
