package intake

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ladder/backend"
)

// When the log goes back, the boards show it as it now is. Only a new round, a freeze or privacy that it has
// lost is made again, since the scores would otherwise add to the last round's, or be shown too soon or too widely.

// errRolledBack means that what a request had appended is no longer in the log.
var errRolledBack = errors.New("the log has gone back, and lost the change")

// confirmKept fails unless a record that was appended before the log was replaced is still in it. A new
// round counts as kept if it has been made again, or the caller's retry would start another.
func (s *Service) confirmKept(ctx context.Context, w *writer, record backend.Record) error {
	found, err := s.options.Log.Read(ctx, backend.Selection{Game: w.key, IDs: []string{record.ID}})
	if err != nil {
		return fmt.Errorf("look for the change in the log: %w", err)
	}
	if slices.ContainsFunc(found, func(r backend.Record) bool { return r.Kind == record.Kind }) {
		return nil
	}
	if record.Kind == backend.KindReset {
		game, err := s.Commit(ctx, w.tracker.Game().ID, appendNothing)
		if err != nil {
			return err
		}
		if game.Key == w.key && game.Round >= record.Detail.State.Round {
			return nil
		}
	}
	return w.explainLoss(ctx)
}

// explainLoss returns the error for a request whose records are no longer in the log.
func (w *writer) explainLoss(ctx context.Context) error {
	head, err := w.options.Log.Head(ctx, w.tracker.Game().ID)
	if errors.Is(err, backend.ErrUnknownGame) || err == nil && head.Game.Key != w.key {
		return backend.ErrUnknownGame
	}
	return backend.ErrStorage.Because(errRolledBack)
}

// appendNothing makes a job whose only effect is that restoreLostState runs.
func appendNothing(*backend.Batch) error { return nil }

// restoreSoon has the lost state appended even if no request comes for the game.
func (w *writer) restoreSoon() {
	w.appends.Add(&job{done: make(chan struct{}), decide: appendNothing})
}

// restoreLostState appends the round, the freeze and the privacy that the log has lost, unless another instance has.
func (w *writer) restoreLostState() error {
	lost := w.tracker.LostState()
	if lost == nil {
		return nil
	}
	restore := &job{decide: func(batch *backend.Batch) error {
		for batch.Game.Round < lost.Game.Round {
			batch.Change(backend.KindReset, func(game *backend.Game) { startRoundLike(game, lost.Game) })
		}
		return errors.Join(w.restoreFreeze(batch, *lost), w.restorePrivacy(batch, *lost))
	}}
	stored, err := w.append([]*job{restore})
	if err != nil {
		return err
	}
	w.tracker.Appended(stored.Head, stored.Records)
	w.tracker.StateRestored()
	return nil
}

// startRoundLike starts the next round with the times and the rules of one that was lost. Every setting that
// holds a score comes along, since the last round's might not fit the new decimals.
func startRoundLike(game, lost *backend.Game) {
	game.StartRound()
	game.OpensAt, game.ClosesAt, game.Closed = lost.OpensAt, lost.ClosesAt, lost.Closed
	game.Rules, game.Tiers = lost.Rules, lost.Tiers
	game.GroupScore = lost.GroupScore // which must suit the partitions
	game.MinScore, game.MaxScore = lost.MinScore, lost.MaxScore
	game.Anticheat.Thresholds = lost.Anticheat.Thresholds
}

// restoreFreeze freezes the game again, unless the log has had that freeze, or one that was made in its
// place. In that case it is the organiser who has ended it.
func (w *writer) restoreFreeze(batch *backend.Batch, lost backend.Head) error {
	if !batch.Game.LacksFreezeOf(lost.Game) {
		return nil
	}
	facts, err := w.options.Log.Read(w.work, backend.Selection{Game: w.key, After: batch.Game.RoundStart, Only: backend.Facts})
	if err != nil {
		return fmt.Errorf("look for the lost freeze: %w", err)
	}
	ended := slices.ContainsFunc(facts, func(fact backend.Record) bool {
		return fact.Kind == backend.KindFreeze && (fact.Seq == lost.Game.FrozenAt || fact.At > lost.At)
	})
	if !ended {
		batch.Change(backend.KindFreeze, (*backend.Game).StartFreeze)
	}
	return nil
}

// restorePrivacy makes the game private again, unless its visibility has been set since it was lost.
func (w *writer) restorePrivacy(batch *backend.Batch, lost backend.Head) error {
	if !batch.Game.LacksPrivacyOf(lost.Game) {
		return nil
	}
	facts, err := w.options.Log.Read(w.work, backend.Selection{Game: w.key, Only: backend.Facts})
	if err != nil {
		return fmt.Errorf("look for the lost privacy: %w", err)
	}
	const field = "visibility"
	isSetSince := slices.ContainsFunc(facts, func(fact backend.Record) bool {
		return fact.Kind == backend.KindSettings && fact.At > lost.At && slices.Contains(fact.Detail.Fields, field)
	})
	if !isSetSince {
		batch.Change(backend.KindSettings, func(game *backend.Game) { game.Visibility = backend.Private }).Fields = []string{field}
	}
	return nil
}
