package organiser

import (
	"cmp"
	"context"

	"ladder/backend"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
)

// SetVoided implements backend.Corrections.
func (s *Service) SetVoided(ctx context.Context, scoreID string, voided bool) (ranking.Attempt, error) {
	history, err := lookup.History(ctx, s.options.Log, scoreID)
	if err != nil {
		return ranking.Attempt{}, err
	}
	gameID, err := s.options.Followers.GameOf(ctx, history.First.Game)
	if err != nil {
		return ranking.Attempt{}, err
	}
	var attempt ranking.Attempt
	_, err = s.options.Intake.Commit(ctx, gameID, func(batch *backend.Batch) error {
		// Read again under the game's lock: a verdict may have come since, or a rollback taken the score.
		history, err := lookup.History(ctx, s.options.Log, scoreID)
		if err == nil {
			attempt, err = s.setVoided(ctx, batch, history, voided)
		}
		return err
	})
	return attempt, err
}

func (s *Service) setVoided(ctx context.Context, batch *backend.Batch, history *ranking.History, voided bool) (ranking.Attempt, error) {
	score := cmp.Or(history.Score, history.First)
	if score.Game != batch.Game.Key || score.Seq < batch.Game.RoundStart {
		return ranking.Attempt{}, backend.ErrPastRound
	}
	if history.Score == nil {
		return ranking.Attempt{}, backend.ErrNotConfirmed.With(history.Status)
	}
	facts, err := s.facts(ctx, batch.Game, score.UserID)
	if err != nil {
		return ranking.Attempt{}, err
	}
	corrections := ranking.CorrectionsOf(facts)
	if corrections.Voided(score.ID) != voided {
		kind := backend.KindRestore
		if voided {
			kind = backend.KindVoid
		} else if history.Refused() { // the review queue goes by verdicts, so this one must be overturned
			batch.Add(ranking.VerdictOn(score, &backend.Verdict{Status: backend.Confirmed, Was: history.Status}))
		}
		corrections.Note(new(batch.Add(ranking.About(kind, score))))
	}
	return corrections.Attempt(batch.Game, score), nil
}

// SetHidden implements backend.Corrections.
func (s *Service) SetHidden(ctx context.Context, gameID, userID string, hidden bool) error {
	if err := ranking.CheckUserID(userID); err != nil {
		return err
	}
	_, err := s.options.Intake.Commit(ctx, gameID, func(batch *backend.Batch) error {
		game := batch.Game
		first, err := s.options.Log.Read(ctx, backend.Selection{Game: game.Key, After: game.RoundStart, Users: []string{userID}, Limit: 1})
		if err != nil {
			return err
		}
		if len(first) == 0 {
			return backend.ErrUnknownPlayer
		}
		facts, err := s.facts(ctx, game, userID)
		if err == nil && ranking.CorrectionsOf(facts).Hidden(userID) != hidden {
			batch.Add(visibility(first[0].Person(), hidden))
		}
		return err
	})
	return err
}

func visibility(person backend.Person, hidden bool) backend.Record {
	fact := backend.Record{Kind: backend.KindUnhide, UserID: person.UserID, Name: person.Name, Groups: person.Groups}
	if hidden {
		fact.Kind = backend.KindHide
	}
	return fact
}
