package organiser

import (
	"context"
	"fmt"
	"strconv"

	"ladder/backend"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
)

// SetVoided voids or restores a score of the current round. Repeating it changes nothing.
func (s *Service) SetVoided(ctx context.Context, scoreID string, voided bool, seen ...backend.Seen) (ranking.Attempt, error) {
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
		attempt, err = s.setVoided(ctx, batch, scoreID, voided, seen)
		return err
	})
	return attempt, err
}

func (s *Service) setVoided(ctx context.Context, batch *backend.Batch, scoreID string, voided bool, seen []backend.Seen) (ranking.Attempt, error) {
	// Read again under the game's lock: a verdict may have come since, or a rollback taken the score.
	history, err := lookup.History(ctx, s.options.Log, scoreID)
	if err != nil {
		return ranking.Attempt{}, err
	}
	if history.First.Game != batch.Game.Key || history.Outlived(batch.Game) {
		return ranking.Attempt{}, backend.ErrPastRound
	}
	if err := batch.CheckSeen(seen, backend.Versions{backend.PartStatus: string(history.Status)}); err != nil {
		return ranking.Attempt{}, err
	}
	score := history.Score
	if score == nil {
		return ranking.Attempt{}, backend.ErrNotConfirmed.With(history.Status)
	}
	corrections, err := s.corrections(ctx, batch.Game, score.UserID)
	if err != nil {
		return ranking.Attempt{}, err
	}
	if corrections.Voided(score.ID) != voided {
		kind := backend.KindRestore
		if voided {
			kind = backend.KindVoid
		} else if history.Refused() { // the review queue goes by verdicts, so this one must be overturned
			batch.Add(ranking.VerdictOn(score, &backend.Verdict{Status: backend.Confirmed, Was: history.Status}))
		}
		fact := batch.Add(ranking.About(kind, score))
		corrections.Note(&fact)
	}
	attempt := corrections.Attempt(batch.Game, score)
	if voided && history.Refused() {
		attempt.Verdict = history.Status
	}
	return attempt, nil
}

// SetHidden takes a player off the boards or puts them back. Their scores are kept.
func (s *Service) SetHidden(ctx context.Context, gameID, userID string, hidden bool, seen ...backend.Seen) error {
	if err := ranking.CheckUserID(userID); err != nil {
		return err
	}
	_, err := s.options.Intake.Commit(ctx, gameID, func(batch *backend.Batch) error {
		game := batch.Game
		corrections, err := s.corrections(ctx, game, userID)
		if err != nil {
			return err
		}
		wasHidden := corrections.Hidden(userID)
		if err := batch.CheckSeen(seen, backend.Versions{backend.PartHidden: strconv.FormatBool(wasHidden)}); err != nil {
			return err
		}
		first, err := s.options.Log.Read(ctx, backend.Selection{Game: game.Key, After: game.RoundStart, Users: []string{userID}, Limit: 1})
		if err != nil {
			return fmt.Errorf("look for the player: %w", err)
		}
		if len(first) == 0 {
			return backend.ErrUnknownPlayer
		}
		if wasHidden != hidden {
			batch.Add(visibility(first[0].Person(), hidden))
		}
		return nil
	})
	return err
}

// Hidden returns the players who are kept off the boards in this round, by name.
func (s *Service) Hidden(ctx context.Context, gameID string) ([]backend.Person, error) {
	head, err := s.options.Followers.Head(ctx, gameID)
	if err != nil {
		return nil, err
	}
	corrections, err := s.corrections(ctx, head.Game)
	if err != nil {
		return nil, err
	}
	return corrections.HiddenPlayers(), nil
}

func visibility(person backend.Person, hidden bool) backend.Record {
	fact := backend.Record{Kind: backend.KindUnhide, UserID: person.UserID, Name: person.Name, Groups: person.Groups}
	if hidden {
		fact.Kind = backend.KindHide
	}
	return fact
}
