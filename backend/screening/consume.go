package screening

import (
	"context"
	"errors"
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
func (s *Service) Consume(ctx context.Context) error { return s.Queue.Consume(ctx, s.handle) }

// handle fails only for trouble that passes. It is safe to repeat.
func (s *Service) handle(ctx context.Context, messages []Message) error {
	byGame := map[backend.GameKey]map[string]Message{}
	var unreadable []Message
	for _, message := range messages {
		t, ok := ticketIn(message)
		if !ok {
			unreadable = append(unreadable, message)
			continue
		}
		if byGame[t.Game] == nil {
			byGame[t.Game] = map[string]Message{}
		}
		byGame[t.Game][t.ID] = message
	}
	var group errgroup.Group
	group.SetLimit(gamesAtOnce)
	for game, own := range byGame {
		group.Go(func() error {
			// An unknown game has been deleted, or is another deployment's.
			if err := s.screen(ctx, game, own); !errors.Is(err, backend.ErrUnknownGame) {
				return err
			}
			return nil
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
			Partition: m.Partition, Offset: m.Offset, Value: string(m.Value[:min(len(m.Value), keptBytes)]), Problem: problem, At: s.Clock(),
		}
	}
	return s.SetAside(ctx, letters)
}

// screen decides on those of one game's scores that are still pending.
func (s *Service) screen(ctx context.Context, game backend.GameKey, messages map[string]Message) error {
	gameID, err := s.Followers.GameOf(ctx, game)
	if err != nil {
		return err
	}
	head, err := s.Followers.Head(ctx, gameID)
	if err != nil {
		return err
	}
	records, err := s.Read(ctx, backend.Selection{Game: game, IDs: slices.Collect(maps.Keys(messages))})
	if err != nil {
		return err
	}
	histories, d := ranking.HistoriesOf(records), docket{}
	var unknown []Message
	for id, message := range messages {
		if history := histories[id]; history == nil {
			unknown = append(unknown, message)
		} else if history.Status == backend.Pending {
			d[id] = history.First
		}
	}
	if len(d) > 0 {
		err = s.decide(ctx, head, d)
	}
	return errors.Join(err, s.setAside(ctx, "the game has no score with that id", unknown))
}

// decide reads the histories before it takes the game's lock, so that submissions do not wait for that.
// If anything has happened to the players since head, it reads them again.
func (s *Service) decide(ctx context.Context, head backend.Head, d docket) error {
	query := d.query(head.Game)
	histories, err := s.histories(ctx, query)
	if err != nil {
		return err
	}
	waiting, stopWaiting := context.WithCancel(ctx)
	defer stopWaiting()
	var done tally
	_, err = s.Intake.Commit(waiting, head.Game.ID, func(batch *backend.Batch) error {
		if batch.Game.Key != head.Game.Key {
			return backend.ErrUnknownGame
		}
		if batch.Epoch != head.Epoch {
			return errNewEpoch
		}
		stale, err := batch.Game.Revision != head.Game.Revision, error(nil)
		if !stale && batch.Seq > head.Seq {
			stale, err = s.Touched(ctx, head.Game.Key, head.Seq, query.Users)
		}
		if stale {
			histories, err = s.histories(ctx, d.query(batch.Game))
		}
		if err == nil {
			done = d.decide(batch, histories)
			time.AfterFunc(rankPatience, stopWaiting)
		}
		return err
	})
	if err == nil {
		s.meters.add(done)
	}
	return err
}

func (s *Service) histories(ctx context.Context, query HistoryQuery) ([]backend.Record, error) {
	started := time.Now()
	records, err := s.Histories(ctx, query)
	s.meters.lookups.Observe(len(query.Users), time.Since(started))
	return records, err
}
