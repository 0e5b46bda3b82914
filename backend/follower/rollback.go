package follower

import (
	"context"
	"log/slog"

	"ladder/backend"
)

// Replace starts the game afresh at a head that does not continue this tracker's own. It returns the error
// for whatever was under way here.
func (t *Tracker) Replace(ctx context.Context, head backend.Head) error {
	s := t.service
	if next, started := s.start(head, t); started {
		t.abandon()
		next.wake()
		s.changed.tell(next.id)
		if known := t.Head(); next.key == t.key && s.hasLostRecords(ctx, known, head) {
			s.reportRollback(known, head.Seq)
		}
	}
	return backend.ErrCatchingUp.Because(ErrReplaced)
}

// hasLostRecords tells a rollback from a mere restart of the database. It says no if the log cannot be read.
func (s *Service) hasLostRecords(ctx context.Context, known, head backend.Head) bool {
	if head.Seq <= known.Seq {
		return head.Seq < known.Seq || head.At != known.At
	}
	records, _ := s.options.Log.Read(ctx, backend.Position(head.Game.Key, known.Seq))
	return len(records) == 1 && records[0].At != known.At
}

func (s *Service) reportRollback(known backend.Head, left int64) {
	s.options.Meters.Rollbacks.Add(1)
	slog.Error("the log has gone back to an older copy and lost records; the game's boards are rebuilt from what it has now",
		"game", known.Game.ID, "had", known.Seq, "has", left)
}

// LostState returns the head from before a rollback that has taken a new round, a freeze or privacy, or else nil.
// The intake must append those again before it takes another score, and then call StateRestored.
func (t *Tracker) LostState() *backend.Head { return t.lostState.Load() }

// StateRestored notes that the log has them again.
func (t *Tracker) StateRestored() { t.lostState.Store(nil) }

func (t *Tracker) noteLostState(old *Tracker) {
	earlier := old.LostState() // which is set if the log has gone back twice in quick succession
	if earlier == nil {
		earlier = new(old.Head())
	}
	game := t.Game()
	if game.Round < earlier.Game.Round || game.LacksFreezeOf(earlier.Game) || game.LacksPrivacyOf(earlier.Game) {
		t.lostState.Store(earlier)
	}
}

// IsPrivate reports whether a game is private, or was until a rollback that has yet to be made good.
func (s *Service) IsPrivate(ctx context.Context, gameID string) (bool, error) {
	t, err := s.tracker(ctx, gameID)
	if err != nil {
		return false, err
	}
	lost := t.LostState()
	return t.Game().Visibility == backend.Private || lost != nil && lost.Game.Visibility == backend.Private, nil
}
