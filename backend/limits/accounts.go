package limits

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"ladder/backend"
)

// Counter counts what self-made accounts have stored.
type Counter interface {
	CountAccounts(context.Context) (int64, error)
	CountFriendships(context.Context) (int64, error)
}

// AddAccount runs create, unless the sender's address or the server has had too many accounts.
func (s *Sender) AddAccount(ctx context.Context, create func() error) error {
	service := s.service
	return service.accounts.add(ctx, service.options.Clock(), errNoMoreAccounts, func() error {
		signUps := service.buckets.get(bucketKey{activity: signingUp, party: Party{address: s.address}}, service.rates.joining)
		if err := signUps.take(1, errJoiningTooFast); err != nil {
			return err
		}
		return create()
	})
}

// AddFriendship runs create, unless self-made accounts have too many friendships. Other people are limited in
// number, and each of them in friends.
func (s *Sender) AddFriendship(ctx context.Context, create func() error) error {
	if !s.IsStranger() {
		return create()
	}
	return s.service.friendships.add(ctx, s.service.options.Clock(), errNoMoreFriendships, create)
}

// censusLifetime is how long it may take to learn of rows that were deleted, or that other instances added.
const censusLifetime = 10 * time.Second

// census keeps a number of rows under a ceiling. Between two counts it goes by what this instance has added.
type census struct {
	count   func(context.Context) (int64, error)
	ceiling int64
	rows    atomic.Int64

	counting  sync.Mutex
	countedAt time.Time
}

func (c *census) add(ctx context.Context, now time.Time, full *backend.Error, create func() error) error {
	if err := c.refresh(ctx, now); err != nil {
		return err
	}
	if c.rows.Load() >= c.ceiling {
		return full
	}
	if err := create(); err != nil {
		return err
	}
	c.rows.Add(1)
	return nil
}

// refresh counts the rows again if that is due. While one caller does so, the others go by the last figure, or
// they would queue behind a database that does not answer.
func (c *census) refresh(ctx context.Context, now time.Time) error {
	if !c.counting.TryLock() {
		return nil
	}
	defer c.counting.Unlock()
	if now.Sub(c.countedAt).Abs() < censusLifetime {
		return nil
	}
	rows, err := c.count(context.WithoutCancel(ctx)) // or callers who hang up would keep it from ever finishing
	if err != nil {
		return fmt.Errorf("count what self-made accounts hold: %w", err)
	}
	c.rows.Store(rows)
	c.countedAt = now
	return nil
}
