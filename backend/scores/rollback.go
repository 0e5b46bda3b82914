package scores

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"ladder/backend"
)

// When the log goes back, the boards show it as it now is. Only a new round or a freeze that it has lost is
// made again, since the scores that follow would otherwise add to the last round's, or be shown too soon.

// errRolledBack means that what a request had appended is no longer in the log.
var errRolledBack = errors.New("the log has gone back, and lost the change")

// hasLost tells a rollback from a mere restart of the database. It says no if the log cannot be read.
func (s *Service) hasLost(ctx context.Context, known, head backend.Head) bool {
	if head.Seq <= known.Seq {
		return head.Seq < known.Seq || head.At != known.At
	}
	records, _ := s.Log.Read(ctx, backend.Selection{Game: head.Game.Key, After: known.Seq - 1, UpTo: known.Seq})
	return len(records) == 1 && records[0].At != known.At
}

// confirmKept fails unless a record that was appended on this lane, which has since been replaced, is still
// in the log. A new round counts as kept if the next lane has made it again, or a retry would start another.
func (l *lane) confirmKept(ctx context.Context, record backend.Record) error {
	found, err := l.Log.Read(ctx, backend.Selection{Game: l.key, IDs: []string{record.ID}})
	if err != nil || slices.ContainsFunc(found, func(r backend.Record) bool { return r.Kind == record.Kind }) {
		return err
	}
	if record.Kind == backend.KindReset {
		game, err := l.Commit(ctx, l.id, appendNothing)
		if err != nil || game.Key == l.key && game.Round >= record.Detail.State.Round {
			return err
		}
	}
	return l.explainLoss(ctx)
}

// explainLoss returns the error for a request whose records are no longer in the log.
func (l *lane) explainLoss(ctx context.Context) error {
	head, err := l.Log.Head(ctx, l.id)
	if errors.Is(err, backend.ErrUnknownGame) || err == nil && head.Game.Key != l.key {
		return backend.ErrUnknownGame
	}
	return backend.ErrStorage.Because(errRolledBack)
}

// appendNothing makes a job whose only effect is that keepRoundAndFreeze runs.
func appendNothing(*backend.Batch) error { return nil }

func (s *Service) reportRollback(known backend.Head, left int64) {
	s.Meters.Rollbacks.Add(1)
	slog.Error("the log has gone back to an older copy and lost records; the game's boards are rebuilt from what it has now",
		"game", known.Game.ID, "had", known.Seq, "has", left)
}

// clearRetired frees the ranks of games that are gone, given their last heads. Nobody else would for a game
// that a rollback has taken, which shows in the log's having another epoch.
func (s *Service) clearRetired(retired []backend.Head) {
	heads, err := s.Log.Heads(s.work)
	if err != nil {
		return // the ranks are never read, and go when the id is next used
	}
	for _, last := range retired {
		if slices.ContainsFunc(heads, func(head backend.Head) bool { return head.Game.Key == last.Game.Key }) {
			continue
		}
		if len(heads) > 0 && heads[0].Epoch != last.Epoch {
			s.reportRollback(last, 0)
		}
		_ = s.Clear(s.work, last.Game) // as above
	}
}

// inherit has a new lane remember the old one's head, if the log may have lost its round or its freeze.
func (l *lane) inherit(old *lane) {
	earlier := old.earlier.Load() // which is set if the log has gone back twice in quick succession
	if earlier == nil {
		earlier = new(old.now().head)
	}
	if game := l.now().head.Game; game.Round < earlier.Game.Round || lacksFreeze(game, earlier.Game) {
		l.earlier.Store(earlier)
	}
}

func lacksFreeze(game, earlier *backend.Game) bool {
	return game.Round == earlier.Round && game.FrozenAt == 0 && earlier.FrozenAt != 0
}

// keepRoundAndFreeze appends what the log has lost of them, unless another instance has. It runs ahead
// of the lane's other appends.
func (l *lane) keepRoundAndFreeze() error {
	earlier := l.earlier.Load()
	if earlier == nil {
		return nil
	}
	j := &job{done: make(chan struct{}), decide: func(batch *backend.Batch) error {
		for batch.Game.Round < earlier.Game.Round {
			batch.Change(backend.KindReset, func(game *backend.Game) {
				game.StartRound()
				game.OpensAt, game.ClosesAt, game.Closed = earlier.Game.OpensAt, earlier.Game.ClosesAt, earlier.Game.Closed
			})
		}
		if !lacksFreeze(batch.Game, earlier.Game) {
			return nil
		}
		ended, err := l.hasEndedFreeze(batch.Game, *earlier)
		if err == nil && !ended {
			batch.Change(backend.KindFreeze, (*backend.Game).StartFreeze)
		}
		return err
	}}
	l.appendRun([]*job{j})
	if j.err == nil {
		l.earlier.Store(nil)
	}
	return j.err
}

// hasEndedFreeze reports whether a game that is not frozen has had the freeze of an earlier head, or one that
// was made in its place. If so, it is the organiser who has ended it.
func (l *lane) hasEndedFreeze(game *backend.Game, earlier backend.Head) (bool, error) {
	facts, err := l.Log.Read(l.work, backend.Selection{Game: l.key, After: game.RoundStart, Only: backend.Facts})
	return slices.ContainsFunc(facts, func(fact backend.Record) bool {
		return fact.Kind == backend.KindFreeze && (fact.Seq == earlier.Game.FrozenAt || fact.At > earlier.At)
	}), err
}
