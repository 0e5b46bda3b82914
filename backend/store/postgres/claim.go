package postgres

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
)

// claimLock is the advisory lock that instances hold: "ladder" in ASCII.
const claimLock = 0x6c6164646572

const lockNotAvailable = "55P03"

// ErrClaimed means that the database is in use in a way that this instance cannot share.
var ErrClaimed = errors.New("another Ladder is using this database, and before v5 an instance must have it to itself; " +
	"stop the other, or run both at v5 or later")

// Claim is an advisory lock on the database. It ends with its connection, however the process dies.
type Claim struct {
	config    *pgx.ConnConfig
	statement string // that takes the lock
	conn      *pgx.Conn
	lost      atomic.Bool // someone else has the lock
}

// Claim takes the database for this instance alone, or for it and others that share.
func (s *Store) Claim(ctx context.Context, shared bool) (*Claim, error) {
	if shared {
		return s.advisoryLock(ctx, "pg_advisory_lock_shared", claimLock)
	}
	return s.advisoryLock(ctx, "pg_advisory_lock", claimLock)
}

func (s *Store) advisoryLock(ctx context.Context, function string, key int64) (*Claim, error) {
	c := &Claim{config: s.writes.Config().ConnConfig, statement: fmt.Sprintf("SELECT %s(%d)", function, key)}
	return c, c.take(ctx)
}

// take waits a second for the lock, as the session of a process that was just killed may still hold it.
func (c *Claim) take(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*callTimeout)
	defer cancel()
	conn, err := pgx.ConnectConfig(ctx, c.config)
	if err != nil {
		return unavailable(err)
	}
	_, err = conn.Exec(ctx, sessionSettings+"; SET lock_timeout = '1s'; "+c.statement)
	if hasCode(err, lockNotAvailable) {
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
