package postgres

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// claimLock is the advisory lock that instances hold: "ladder" in ASCII.
const claimLock = 0x6c6164646572

const lockNotAvailable = "55P03"

// ErrClaimed means that the database is in use in a way that this instance cannot share.
var ErrClaimed = errors.New("another Ladder is using this database, and before v5 an instance must have it to itself; " +
	"stop the other, or run both at v5 or later")

// Claim is an instance's hold on the database. It ends with its connection, however the process dies.
type Claim struct {
	config *pgx.ConnConfig
	lock   string
	key    int64
	conn   *pgx.Conn
	lost   atomic.Bool
}

// Claim takes the database for this instance alone, or for it and others that share.
func (s *Store) Claim(ctx context.Context, shared bool) (*Claim, error) {
	c := &Claim{config: s.writes.Config().ConnConfig, lock: "SELECT pg_advisory_lock($1)", key: claimLock}
	if shared {
		c.lock = "SELECT pg_advisory_lock_shared($1)"
	}
	return c, c.take(ctx)
}

// take waits a little, as the session of a process that was just killed may linger.
func (c *Claim) take(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*callTimeout)
	defer cancel()
	conn, err := pgx.ConnectConfig(ctx, c.config)
	if err != nil {
		return unavailable(err)
	}
	if _, err = conn.Exec(ctx, sessionSettings+"; SET lock_timeout = '1s'"); err == nil {
		_, err = conn.Exec(ctx, c.lock, c.key)
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Code == lockNotAvailable {
		c.lost.Store(true)
		return errors.Join(ErrClaimed, conn.Close(ctx))
	} else if err != nil {
		return errors.Join(unavailable(err), conn.Close(ctx))
	}
	c.conn = conn
	c.lost.Store(false)
	return nil
}

// Renew takes the claim again if its connection has been lost.
func (c *Claim) Renew(ctx context.Context) error {
	if c.conn != nil {
		pinging, cancel := context.WithTimeout(ctx, callTimeout)
		defer cancel()
		if c.conn.Ping(pinging) == nil {
			return nil
		}
		_ = c.Close()
	}
	return c.take(ctx)
}

// Close gives the claim up.
func (c *Claim) Close() error {
	if c.conn != nil {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = c.conn.Close(ctx) // the server lets go either way
		c.conn = nil
	}
	return nil
}
