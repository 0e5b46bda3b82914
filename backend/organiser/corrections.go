package organiser

import (
	"cmp"
	"context"

	"ladder/backend"
	"ladder/backend/ranking"
)

// SetVoided implements backend.Corrections.
func (s *Service) SetVoided(ctx context.Context, scoreID string, voided bool) (backend.Attempt, error) {
	story, err := ranking.FindStory(ctx, s.log, scoreID)
	if err != nil {
		return backend.Attempt{}, err
	}
	gameID, err := s.ledger.GameOf(ctx, story.Entry.Game)
	if err != nil {
		return backend.Attempt{}, err
	}
	var attempt backend.Attempt
	_, err = s.ledger.Commit(ctx, gameID, func(batch *backend.Batch) error {
		// Read again under the game's lock: a verdict may have come since, or a rollback taken the score.
		story, err := ranking.FindStory(ctx, s.log, scoreID)
		if err == nil {
			attempt, err = s.setVoided(ctx, batch, story, voided)
		}
		return err
	})
	return attempt, err
}

func (s *Service) setVoided(ctx context.Context, batch *backend.Batch, story *ranking.Story, voided bool) (backend.Attempt, error) {
	score := cmp.Or(story.Score, story.Entry)
	if score.Game != batch.Game.Key || score.Seq < batch.Game.RoundStart {
		return backend.Attempt{}, backend.ErrPastRound
	}
	if story.Score == nil {
		return backend.Attempt{}, backend.ErrNotConfirmed.With(story.Status)
	}
	facts, err := s.facts(ctx, batch.Game, score.UserID)
	if err != nil {
		return backend.Attempt{}, err
	}
	rulings := ranking.RulingsOf(facts)
	if rulings.Voided(score.ID) != voided {
		kind := backend.KindRestore
		if voided {
			kind = backend.KindVoid
		} else if story.Refused() { // the review queue goes by verdicts, so this one must be overturned
			batch.Add(ranking.VerdictOn(score, &backend.Verdict{Status: backend.Confirmed, Was: story.Status}))
		}
		rulings.Note(new(batch.Add(ranking.About(kind, score))))
	}
	return rulings.Attempt(batch.Game, score), nil
}

// SetHidden implements backend.Corrections.
func (s *Service) SetHidden(ctx context.Context, gameID, userID string, hidden bool) error {
	if err := ranking.CheckUserID(userID); err != nil {
		return err
	}
	_, err := s.ledger.Commit(ctx, gameID, func(batch *backend.Batch) error {
		game := batch.Game
		first, err := s.log.Read(ctx, backend.Selection{Game: game.Key, After: game.RoundStart, Users: []string{userID}, Limit: 1})
		if err != nil {
			return err
		}
		if len(first) == 0 {
			return backend.ErrUnknownPlayer
		}
		facts, err := s.facts(ctx, game, userID)
		if err == nil && ranking.RulingsOf(facts).Hidden(userID) != hidden {
			batch.Add(visibility(first[0].Person(), hidden))
		}
		return err
	})
	return err
}

func visibility(person backend.Person, hidden bool) backend.Record {
	fact := backend.Record{Kind: backend.KindUnhide, UserID: person.UserID, Name: person.Name, Department: person.Department}
	if hidden {
		fact.Kind = backend.KindHide
	}
	return fact
}
