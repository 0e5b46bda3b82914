package organiser

import (
	"context"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Configure changes the settings that edit mentions. Rules can change only while the round has no score.
func (s *Service) Configure(ctx context.Context, gameID string, edit ranking.Edit, seen ...backend.Seen) (*backend.Game, error) {
	return s.commit(ctx, gameID, seen, func(batch *backend.Batch) error {
		edited, fields, err := ranking.ApplyEdit(batch.Game, edit.WithDefaultZone(s.options.Timezone), batch.RoundHasScores())
		if err != nil || len(fields) == 0 {
			return err
		}
		if slices.Contains(fields, "departments") {
			edited.HeldDepartments = 0 // the organiser's own list is for everyone to see
		}
		batch.Change(backend.KindSettings, func(game *backend.Game) {
			edited.Revision = game.Revision
			edited.NoteGroupScore(game)
			*game = *edited
		}).Fields = fields
		lowerPodiumIfOpen(batch)
		return nil
	})
}

// SetState freezes or unfreezes a game, and closes or reopens it. nil leaves either as it is.
func (s *Service) SetState(ctx context.Context, gameID string, frozen, closed *bool, seen ...backend.Seen) (*backend.Game, error) {
	return s.commit(ctx, gameID, seen, func(batch *backend.Batch) error {
		switch {
		case frozen == nil:
		case *frozen && batch.Game.FrozenAt == 0:
			batch.Change(backend.KindFreeze, (*backend.Game).StartFreeze)
		case !*frozen && batch.Game.FrozenAt != 0:
			batch.Change(backend.KindUnfreeze, (*backend.Game).EndFreeze)
		}
		switch {
		case closed == nil:
		case *closed && !batch.Game.Closed:
			batch.Change(backend.KindClose, func(game *backend.Game) { game.Closed = true })
		case !*closed && batch.Game.Closed:
			batch.Change(backend.KindReopen, func(game *backend.Game) { game.Closed = false })
			lowerPodiumIfOpen(batch)
		}
		return nil
	})
}

// lowerPodiumIfOpen keeps a podium from showing the leaders of a contest that has been reopened.
func lowerPodiumIfOpen(batch *backend.Batch) {
	if batch.Game.Podium.Shown && batch.Game.PhaseAt(batch.Now) != backend.Closed {
		batch.Change(backend.KindPodium, func(game *backend.Game) { game.Podium = backend.Podium{} })
	}
}

// SetPodium shows or hides the podium. It can be shown only while the game is closed.
func (s *Service) SetPodium(ctx context.Context, gameID string, podium backend.Podium, seen ...backend.Seen) (*backend.Game, error) {
	if podium.Revealed < 0 || podium.Revealed > backend.PodiumPlaces {
		return nil, backend.ErrOutOfRange.On("revealed", 0, backend.PodiumPlaces, backend.Decimal{Units: int64(podium.Revealed)})
	}
	if podium.Groups != "" && !slices.Contains(backend.GroupKinds, podium.Groups) {
		return nil, backend.ErrNotOneOf.On("groups", backend.List(backend.GroupKinds...), podium.Groups)
	}
	if !podium.Shown {
		podium = backend.Podium{}
	}
	return s.commit(ctx, gameID, seen, func(batch *backend.Batch) error {
		if podium.Shown && batch.Game.PhaseAt(batch.Now) != backend.Closed {
			return backend.ErrNotClosed
		}
		if podium != batch.Game.Podium {
			batch.Change(backend.KindPodium, func(game *backend.Game) { game.Podium = podium })
		}
		return nil
	})
}

// Reset starts a new round, with no scores. The earlier ones stay in the log, and can still be exported.
func (s *Service) Reset(ctx context.Context, gameID string, seen ...backend.Seen) (*backend.Game, error) {
	return s.commit(ctx, gameID, seen, func(batch *backend.Batch) error {
		batch.Change(backend.KindReset, func(game *backend.Game) {
			game.StartRound()
			game.OpensAt = stillAhead(game.OpensAt, batch.Now)
			game.ClosesAt = stillAhead(game.ClosesAt, batch.Now)
		})
		return nil
	})
}

// stillAhead drops a time that has passed, which belongs to the old round. One that is still ahead may have
// been set for the real contest, before a rehearsal.
func stillAhead(moment *time.Time, now time.Time) *time.Time {
	if moment != nil && moment.After(now) {
		return moment
	}
	return nil
}
