package screening

import (
	"context"
	"errors"
	"fmt"
	"time"

	"ladder/backend"
	"ladder/backend/lib/batch"
)

const (
	// maxOutgoing bounds the messages that wait in memory for the brokers. The rest wait in the log.
	maxOutgoing   = 100_000
	sweepInterval = 2 * time.Second
	sweepPage     = 1000
)

// Relay sends a pending record that has just been appended. It does not block.
func (s *Service) Relay(pending *backend.Record) { s.outgoing.Add(messageFor(pending)) }

func (s *Service) relayAll(messages []Message) {
	_ = s.Queue.Send(s.sending, messages) // the sweep reports the trouble, and sends them again
}

// Sweep sends again whatever stays pending for a whole interval, and at the start whatever is pending
// at all. That covers a crash before Relay, an outage, and brokers that have lost messages.
func (s *Service) Sweep(ctx context.Context) error {
	overdue, _ := s.Heads(ctx)
	sweep := func(ctx context.Context) error {
		heads, err := s.Heads(ctx)
		if err != nil {
			return err
		}
		defer func() { overdue = heads }()
		return s.sweep(ctx, overdue)
	}
	_ = sweep(ctx) // the next reports a failure that lasts
	return batch.Every(ctx, s.Every(sweepInterval), "send pending scores to Kafka", sweep)
}

func (s *Service) sweep(ctx context.Context, heads []backend.Head) error {
	settled, err := s.Settled(ctx)
	if err != nil {
		return err
	}
	var problems []error
	for _, head := range heads {
		from := settled[head.Game.Key]
		if from >= head.Seq {
			continue
		}
		if err := s.sweepGame(ctx, head.Game.Key, from, head.Seq); err != nil {
			problems = append(problems, fmt.Errorf("game %s: %w", head.Game.ID, err))
		}
	}
	return errors.Join(problems...)
}

func (s *Service) sweepGame(ctx context.Context, game backend.GameKey, from, upTo int64) error {
	page, err := s.Undecided(ctx, game, from, upTo, sweepPage)
	if err != nil {
		return err
	}
	if len(page) == 0 {
		return s.Settle(ctx, game, from, upTo)
	}
	if err := s.Settle(ctx, game, from, page[0].Seq-1); err != nil {
		return err
	}
	// While the consumers are behind, most of these are still on their way, and one page is enough. So it
	// is when the lag is unknown: each sweep then sends the oldest page.
	lag, lagErr := s.Queue.Lag(ctx)
	onePage := lagErr != nil || lag >= sweepPage
	for len(page) > 0 {
		messages := make([]Message, len(page))
		for i := range page {
			messages[i] = messageFor(&page[i])
		}
		if err := s.Queue.Send(ctx, messages); err != nil {
			return fmt.Errorf("send: %w", err)
		}
		if onePage || len(page) < sweepPage {
			break
		}
		if page, err = s.Undecided(ctx, game, page[len(page)-1].Seq, upTo, sweepPage); err != nil {
			return err
		}
	}
	return lagErr
}
