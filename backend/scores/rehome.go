package scores

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"ladder/backend"
)

// A copy is compared with its source in this many windows of this size, spread over the overall board.
const (
	sampleWindows = 16
	sampleSize    = 50
)

var errCopyDiffers = errors.New("the copy differs from the original; both were dropped and are rebuilt from the log, so run this again")

// Rehome implements backend.Rehomer. The copy is built from the log, like any other ranks, so the old
// shard need not be alive, and a move that was interrupted goes on from the copy's cursor.
func (s *Service) Rehome(ctx context.Context, gameID string, to backend.Home, progress func(done, of int64)) error {
	_, err := onLane(ctx, s, gameID, func(l *lane) (*backend.Game, error) {
		target := newFollower(l, to)
		target.copying = progress
		// Each round copies what came in during the last, so that little is left for when appends wait.
		for before, rounds := int64(-2*stepSize), 0; target.mark.Seq-before > stepSize && rounds < 10; rounds++ {
			before = target.mark.Seq
			if _, err := l.refresh(ctx); err != nil {
				return nil, err
			}
			if err := target.catchUp(ctx); err != nil {
				return nil, err
			}
		}
		var from backend.Home
		game, err := l.commit(ctx, func(batch *backend.Batch) error {
			homes := s.Router.Homes(batch.Game)
			if len(homes) != to.Of {
				return backend.ErrUnknownGame
			}
			from = homes[to.Partition]
			l.learn(batch.Head, nil)
			if err := l.verify(ctx, batch.Game, from, target); err != nil {
				return err
			}
			homes = slices.Clone(homes)
			homes[to.Partition] = to
			batch.Place(homes)
			return nil
		})
		if err == nil && from != to {
			// This is also what makes an instance that has missed the news look at the log.
			_ = s.Evict(context.WithoutCancel(ctx), game, from) // a dead shard is tidied when it returns
			s.Applied(gameID)
		}
		return game, err
	})
	return err
}

// verify brings a copy level and compares it with the original, if that can still be read.
func (l *lane) verify(ctx context.Context, game *backend.Game, from backend.Home, target *follower) error {
	if err := target.catchUp(ctx); err != nil {
		return err
	}
	copied, err := sample(ctx, game, target.ranks)
	if err != nil {
		return err
	}
	state := l.now()
	source := state.followers[from.Partition]
	if _, status := source.snapshot(); status.failure != nil {
		return nil //nolint:nilerr // a dead shard leaves nothing to compare with
	}
	source.wake()
	l.awaitRank(ctx, state.head.Seq)
	original, err := sample(ctx, game, source.ranks)
	if err != nil || original.Seq != copied.Seq || reflect.DeepEqual(original.Windows, copied.Windows) {
		return nil //nolint:nilerr // the log is the truth, and the copy is its fold
	}
	return errors.Join(errCopyDiffers, l.Evict(ctx, game, target.home), l.Evict(ctx, game, from))
}

func sample(ctx context.Context, game *backend.Game, ranks backend.Ranks) (backend.Reading, error) {
	reading, err := ranks.Read(ctx, game, backend.Request{Queries: []backend.Query{{Board: backend.Overall}}})
	if err != nil {
		return reading, err
	}
	queries := make([]backend.Query, sampleWindows)
	for i := range queries {
		queries[i] = backend.Query{Board: backend.Overall, Offset: i * reading.Windows[0].Total / sampleWindows, Size: sampleSize}
	}
	reading, err = ranks.Read(ctx, game, backend.Request{Queries: queries})
	for _, window := range reading.Windows {
		for i, player := range window.Players { // the original may still carry entries that have expired
			trimmed := *player
			trimmed.Entries = []backend.Entry{*player.Entry(backend.Forever)}
			window.Players[i] = &trimmed
		}
	}
	return reading, err
}

// Evict implements backend.Rehomer.
func (s *Service) Evict(ctx context.Context, game *backend.Game, home backend.Home) error {
	ranks := s.Router.Ranks(home)
	for {
		mark, _, err := ranks.Load(ctx, game, nil)
		if err != nil {
			return err
		}
		if mark.IsOfAnotherGame(game.Key) {
			return nil // a later game with the same id lives here
		}
		if err = ranks.Apply(ctx, game, backend.Update{From: mark.Cursor, Clear: true}); !errors.Is(err, backend.ErrCursorMoved) {
			return err
		}
	}
}
