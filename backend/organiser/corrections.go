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
	score := *cmp.Or(story.Score, story.Entry)
	gameID, err := s.ledger.GameOf(ctx, score.Game)
	if err != nil {
		return backend.Attempt{}, err
	}
	var attempt backend.Attempt
	_, err = s.ledger.Commit(ctx, gameID, func(batch *backend.Batch) error {
		if score.Game != batch.Game.Key || score.Seq < batch.Game.RoundStart {
			return backend.ErrPastRound
		}
		if story.Score == nil {
			return backend.ErrNotConfirmed.With(story.Status)
		}
		facts, err := s.facts(ctx, batch.Game, score.UserID)
		if err != nil {
			return err
		}
		rulings := ranking.RulingsOf(facts)
		if rulings.Voided(score.ID) != voided {
			kind := backend.KindRestore
			if voided {
				kind = backend.KindVoid
			} else if err := s.overturn(ctx, batch, &score); err != nil {
				return err
			}
			rulings.Note(new(batch.Add(ranking.About(kind, &score))))
		}
		attempt = rulings.Attempt(batch.Game, &score)
		return nil
	})
	return attempt, err
}

// overturn closes the case of a score that a verdict took off the boards, as the review queue goes by verdicts.
func (s *Service) overturn(ctx context.Context, batch *backend.Batch, score *backend.Record) error {
	stories, err := ranking.FindStories(ctx, s.log, score.Game, []string{score.ID})
	if story := stories[score.ID]; story != nil && story.Refused() {
		batch.Add(ranking.VerdictOn(score, &backend.Verdict{Status: backend.Confirmed, Was: story.Status}))
	}
	return err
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
