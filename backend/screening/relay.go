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

// Relay passes pending scores to the queue as soon as they are in the log.
type Relay struct {
	outgoing *batch.Queue[Message]
	stop     context.CancelFunc
}

// NewRelay returns a relay that is usable at once.
func NewRelay(queue Queue) *Relay {
	ctx, stop := context.WithCancel(context.Background())
	sendAll := func(messages []Message) {
		_ = queue.Send(ctx, messages) // the sweep reports the trouble, and sends them again
	}
	return &Relay{outgoing: batch.NewQueue(maxOutgoing, sendAll), stop: stop}
}

// Send takes a pending record that has just been appended. It does not block.
func (r *Relay) Send(pending *backend.Record) { r.outgoing.Add(messageFor(pending)) }

// Close stops relaying. What was not sent is left to the next sweep, on any instance.
func (r *Relay) Close() error {
	r.stop()
	r.outgoing.Wait()
	return nil
}

// Sweep sends again whatever stays pending for a whole interval, and at the start whatever is pending
// at all. That covers a crash before Relay, an outage, and brokers that have lost messages.
func (s *Service) Sweep(ctx context.Context) error {
	games := s.options.Followers.NewWatchlist()
	var settled map[backend.GameKey]int64 // as the last sweep found them
	isUnsettled := func(head backend.Head) bool { return settled[head.Game.Key] != head.Seq }
	overdue := games.Heads(isUnsettled)
	sweep := func(ctx context.Context) (err error) {
		settled, err = s.sweep(ctx, overdue)
		overdue = games.Heads(isUnsettled)
		return err
	}
	_ = sweep(ctx) // the next reports a failure that lasts
	return batch.Every(ctx, s.options.Every(sweepInterval), "send pending scores to Kafka", sweep)
}

// sweep sends what is undecided up to each of the heads. It returns how far their games were settled before.
func (s *Service) sweep(ctx context.Context, heads []backend.Head) (map[backend.GameKey]int64, error) {
	if len(heads) == 0 {
		return nil, nil
	}
	settled, err := s.options.Store.Settled(ctx, backend.KeysOf(heads)...)
	if err != nil {
		return nil, fmt.Errorf("read where the last sweeps ended: %w", err)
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
	return settled, errors.Join(problems...)
}

func (s *Service) sweepGame(ctx context.Context, game backend.GameKey, from, upTo int64) error {
	page, err := s.options.Store.Undecided(ctx, game, from, upTo, sweepPage)
	if err != nil {
		return fmt.Errorf("list the pending scores: %w", err)
	}
	if len(page) == 0 {
		return s.options.Store.Settle(ctx, game, from, upTo)
	}
	if err := s.options.Store.Settle(ctx, game, from, page[0].Seq-1); err != nil {
		return fmt.Errorf("note how far all is decided: %w", err)
	}
	// While the consumers are behind, most of these are still on their way, and one page is enough. So it
	// is when the lag is unknown: each sweep then sends the oldest page.
	lag, lagErr := s.options.Queue.Lag(ctx)
	onePage := lagErr != nil || lag >= sweepPage
	for len(page) > 0 {
		messages := make([]Message, len(page))
		for i := range page {
			messages[i] = messageFor(&page[i])
		}
		if err := s.options.Queue.Send(ctx, messages); err != nil {
			return fmt.Errorf("send: %w", err)
		}
		if onePage || len(page) < sweepPage {
			break
		}
		page, err = s.options.Store.Undecided(ctx, game, page[len(page)-1].Seq, upTo, sweepPage)
		if err != nil {
			return fmt.Errorf("list more pending scores: %w", err)
		}
	}
	return lagErr
}
