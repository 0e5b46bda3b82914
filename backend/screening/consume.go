package screening

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"ladder/backend"
	"ladder/backend/ranking"
)

const (
	// rankPatience is how long a batch waits for its ranks, so that one dead shard stalls no other game.
	rankPatience = 500 * time.Millisecond
	gamesAtOnce  = 4
	// keptBytes is how much is kept of a message that is set aside.
	keptBytes = 1000
)

// errNewEpoch has a batch of messages delivered again, so that its records are all read afresh.
var errNewEpoch = errors.New("the database may have gone back to an older copy")

// Consume screens this instance's share of the queue until ctx ends.
func (s *Service) Consume(ctx context.Context) error { return s.options.Queue.Consume(ctx, s.handle) }

// handle is safe to repeat. A failure has the batch delivered again, so a message that can never succeed
// is set aside instead.
func (s *Service) handle(ctx context.Context, messages []Message) error {
	byGame := map[backend.GameKey]map[string]Message{}
	var unreadable []Message
	for _, message := range messages {
		ref, ok := parseRef(message)
		if !ok {
			unreadable = append(unreadable, message)
			continue
		}
		if byGame[ref.Game] == nil {
			byGame[ref.Game] = map[string]Message{}
		}
		byGame[ref.Game][ref.ID] = message
	}
	var group errgroup.Group
	group.SetLimit(gamesAtOnce)
	for game, own := range byGame {
		group.Go(func() error {
			err := s.screen(ctx, game, own)
			if errors.Is(err, backend.ErrUnknownGame) {
				return nil // it has been deleted, or is another deployment's
			}
			return err
		})
	}
	return errors.Join(group.Wait(), s.setAside(ctx, "it is not the ids of a game and a score", unreadable))
}

func (s *Service) setAside(ctx context.Context, problem string, messages []Message) error {
	if len(messages) == 0 {
		return nil
	}
	slog.Warn("setting messages aside", "count", len(messages), "problem", problem)
	letters := make([]DeadLetter, len(messages))
	for i, m := range messages {
		letters[i] = DeadLetter{
			Partition: m.Partition, Offset: m.Offset, Value: string(m.Value[:min(len(m.Value), keptBytes)]), Problem: problem, At: s.options.Clock(),
		}
	}
	return s.options.Store.SetAside(ctx, letters)
}

// DeadLetters returns the messages that were set aside, the newest first.
func (s *Service) DeadLetters(ctx context.Context) ([]DeadLetter, error) {
	return s.options.Store.DeadLetters(ctx)
}

// ClearDeadLetters forgets them.
func (s *Service) ClearDeadLetters(ctx context.Context) error {
	return s.options.Store.ClearDeadLetters(ctx)
}

// screen decides on those of one game's scores that are still pending.
func (s *Service) screen(ctx context.Context, game backend.GameKey, messages map[string]Message) error {
	head, err := s.headOf(ctx, game)
	if err != nil {
		return err
	}
	records, err := s.options.Store.Read(ctx, backend.Selection{Game: game, IDs: slices.Collect(maps.Keys(messages))})
	if err != nil {
		return fmt.Errorf("read the pending scores: %w", err)
	}
	histories := ranking.HistoriesOf(records)
	pending := map[string]*backend.Record{}
	var unknown []Message
	for id, message := range messages {
		if history := histories[id]; history == nil {
			unknown = append(unknown, message)
		} else if history.Status == backend.Pending {
			pending[id] = history.First
		}
	}
	if len(pending) > 0 {
		err = s.decide(ctx, head, pending)
	}
	return errors.Join(err, s.setAside(ctx, "the game has no score with that id", unknown))
}

// decide reads the histories before it takes the game's lock, so that submissions do not wait for that.
// If anything has happened to the game or the players since head, it reads them again.
func (s *Service) decide(ctx context.Context, head backend.Head, pending map[string]*backend.Record) error {
	query := historyQuery(head.Game, pending)
	records, err := s.readHistories(ctx, query)
	if err != nil {
		return err
	}
	waiting, stopWaiting := context.WithCancel(ctx)
	defer stopWaiting()
	var done work
	_, err = s.options.Intake.Commit(waiting, head.Game.ID, func(batch *backend.Batch) error {
		changed, err := s.changedSince(ctx, head, batch.Head, query.Users)
		if changed {
			records, err = s.readHistories(ctx, historyQuery(batch.Game, pending))
		}
		if err != nil {
			return err
		}
		done = addOutcomes(batch, pending, records)
		time.AfterFunc(rankPatience, stopWaiting)
		return nil
	})
	if err != nil {
		return err
	}
	s.totals.add(done)
	return nil
}

// changedSince reports whether histories that were read at one head are out of date at a later one.
func (s *Service) changedSince(ctx context.Context, then, now backend.Head, users []string) (bool, error) {
	switch {
	case now.Game.Key != then.Game.Key:
		return false, backend.ErrUnknownGame
	case now.Epoch != then.Epoch:
		return false, errNewEpoch
	case now.Game.Revision != then.Game.Revision:
		return true, nil
	case now.Seq <= then.Seq:
		return false, nil
	default:
		return s.options.Store.Touched(ctx, then.Game.Key, then.Seq, users)
	}
}

func (s *Service) readHistories(ctx context.Context, query HistoryQuery) ([]backend.Record, error) {
	started := time.Now()
	records, err := s.options.Store.Histories(ctx, query)
	s.totals.add(work{lookups: 1, lookupTime: time.Since(started)})
	return records, err
}
