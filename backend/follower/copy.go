package follower

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"ladder/backend"
	"ladder/backend/calendar"
)

// A copy is compared with its source in this many windows of this size, spread over the overall board.
const (
	sampleWindows = 16
	sampleSize    = 50
)

// maxCopyPasses ends the filling of a copy that cannot keep up with new scores.
const maxCopyPasses = 10

var errCopyDiffers = errors.New("the copy differs from the original; both were dropped and are rebuilt from the log, so run this again")

// Copy is one partition's ranks in a home that nobody reads yet. It is built from the log, like any other
// ranks, so the old shard need not be alive, and a copy that was interrupted goes on from its cursor.
type Copy struct{ target *follower }

// CopyTo fills a copy until it lacks only the last few records.
func (t *Tracker) CopyTo(ctx context.Context, home Home, progress func(done, of int64)) (Copy, error) {
	target := newFollower(t, home)
	target.copying = progress
	return Copy{target}, target.fill(ctx)
}

func (f *follower) fill(ctx context.Context) error {
	for range maxCopyPasses { // each copies what came in during the last
		before := f.mark.Seq
		if _, err := f.tracker.Refresh(ctx); err != nil {
			return err
		}
		if err := f.catchUp(ctx); err != nil {
			return fmt.Errorf("fill the copy: %w", err)
		}
		if f.mark.Seq-before <= StepSize {
			break
		}
	}
	return nil
}

// Finish brings the copy level with a head, and compares it with the original if that can still be read.
// Nothing may be appended meanwhile.
func (c Copy) Finish(ctx context.Context, head backend.Head) error {
	t, game := c.target.tracker, head.Game
	t.learn(head, nil)
	if err := c.target.catchUp(ctx); err != nil {
		return fmt.Errorf("finish the copy: %w", err)
	}
	copied, err := sample(ctx, game, c.target.ranks)
	if err != nil {
		return fmt.Errorf("read the copy: %w", err)
	}
	source := t.snapshot().followers[c.target.home.Partition]
	if source.lastStatus().failure != nil {
		return nil //nolint:nilerr // a dead shard leaves nothing to compare with
	}
	source.wake()
	t.AwaitRank(ctx, head.Seq)
	original, err := sample(ctx, game, source.ranks)
	if err != nil || original.Seq != copied.Seq || reflect.DeepEqual(original.Windows, copied.Windows) {
		return nil //nolint:nilerr // the log is the truth, and the copy is its fold
	}
	s := t.service
	return errors.Join(errCopyDiffers, s.dropCheckpoint(ctx, game), s.Evict(ctx, game, c.target.home), s.Evict(ctx, game, source.home))
}

// Vacate clears the home that a partition has moved from. That is also what makes an instance which has
// missed the news look at the log.
func (s *Service) Vacate(ctx context.Context, game *backend.Game, home Home) {
	_ = s.Evict(ctx, game, home) // a dead shard is tidied when it returns
	s.applied.tell(game.ID)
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
			trimmed.Entries = []backend.Entry{*player.Entry(calendar.Forever)}
			window.Players[i] = &trimmed
		}
	}
	return reading, err
}
