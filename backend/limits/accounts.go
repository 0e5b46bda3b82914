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
	CountSelfMadeAccounts(context.Context) (int64, error)
	CountSelfMadeFriendships(context.Context) (int64, error)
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

// recountInterval is how long it may take to learn of rows that were deleted, or that other instances added.
const recountInterval = 10 * time.Second

// rowLimit keeps a number of rows under a ceiling. Between two counts it goes by what this instance has added.
type rowLimit struct {
	count   func(context.Context) (int64, error)
	ceiling int64
	rows    atomic.Int64

	counting  sync.Mutex
	countedAt time.Time
}

func (l *rowLimit) add(ctx context.Context, now time.Time, full *backend.Error, create func() error) error {
	if err := l.refresh(ctx, now); err != nil {
		return err
	}
	if l.rows.Load() >= l.ceiling {
		return full
	}
	if err := create(); err != nil {
		return err
	}
	l.rows.Add(1)
	return nil
}

// refresh counts the rows again if that is due. While one caller does so, the others go by the last figure, or
// they would queue behind a database that does not answer.
func (l *rowLimit) refresh(ctx context.Context, now time.Time) error {
	if !l.counting.TryLock() {
		return nil
	}
	defer l.counting.Unlock()
	if now.Sub(l.countedAt).Abs() < recountInterval {
		return nil
	}
	rows, err := l.count(context.WithoutCancel(ctx)) // or callers who hang up would keep it from ever finishing
	if err != nil {
		return fmt.Errorf("count what self-made accounts hold: %w", err)
	}
	l.rows.Store(rows)
	l.countedAt = now
	return nil
}
