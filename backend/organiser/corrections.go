package organiser

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
)

// onScore runs a decision about a score, in whichever game that is.
func (s *Service) onScore(ctx context.Context, scoreID string, decide decision) error {
	history, err := lookup.History(ctx, s.options.Log, scoreID)
	if err != nil {
		return err
	}
	gameID, err := s.options.Followers.GameOf(ctx, history.First.Game)
	if err != nil {
		return err
	}
	_, err = s.options.Intake.Commit(ctx, gameID, decide)
	return err
}

// standingScore returns a score that can be corrected, with its player's corrections. It reads under the game's
// lock, since a verdict may have come meanwhile, or a rollback taken the score.
func (s *Service) standingScore(ctx context.Context, batch *backend.Batch, scoreID string, seen []backend.Seen) (*ranking.History, *ranking.Corrections, error) {
	history, err := lookup.History(ctx, s.options.Log, scoreID)
	if err != nil {
		return nil, nil, err
	}
	if history.First.Game != batch.Game.Key || history.Outlived(batch.Game) {
		return nil, nil, backend.ErrPastRound
	}
	corrections, err := s.corrections(ctx, batch.Game, history.First.UserID)
	if err != nil {
		return nil, nil, err
	}
	present := corrections.Amended(cmp.Or(history.Score, history.First))
	err = batch.CheckSeen(seen, backend.Versions{
		backend.PartStatus: string(history.Status),
		backend.PartPoints: batch.Game.Points(present.Score).String(),
		backend.PartTime:   backend.Seconds(present.TimeSpent).String(),
	})
	if err != nil {
		return nil, nil, err
	}
	if history.Score == nil {
		return nil, nil, backend.ErrNotConfirmed.With(history.Status)
	}
	return history, corrections, nil
}

// SetVoided voids or restores a score of the current round. Repeating it changes nothing. Restoring a score
// that the review has rejected overturns that verdict.
func (s *Service) SetVoided(ctx context.Context, scoreID string, voided bool, seen ...backend.Seen) (ranking.Attempt, error) {
	return s.setVoided(ctx, scoreID, voided, true, seen)
}

// RestoreUnlessRejected is for a caller who may not overturn a verdict.
func (s *Service) RestoreUnlessRejected(ctx context.Context, scoreID string, seen ...backend.Seen) (ranking.Attempt, error) {
	return s.setVoided(ctx, scoreID, false, false, seen)
}

func (s *Service) setVoided(ctx context.Context, scoreID string, voided, mayOverturn bool, seen []backend.Seen) (attempt ranking.Attempt, err error) {
	err = s.onScore(ctx, scoreID, func(batch *backend.Batch) error {
		history, corrections, err := s.standingScore(ctx, batch, scoreID, seen)
		if err != nil {
			return err
		}
		if history.Refused() && !mayOverturn {
			return backend.ErrForbidden
		}
		score := history.Score
		if corrections.Voided(score.ID) != voided {
			kind := backend.KindRestore
			if voided {
				kind = backend.KindVoid
			} else if history.Refused() { // the review queue goes by verdicts, so this one must be overturned
				batch.Add(ranking.VerdictOn(score, &backend.Verdict{Status: backend.Confirmed, Was: history.Status}))
			}
			fact := batch.Add(ranking.About(kind, corrections.Amended(score)))
			corrections.Note(&fact)
		}
		attempt = corrections.Attempt(batch.Game, score)
		if voided && history.Refused() {
			attempt.Verdict = history.Status
		}
		return nil
	})
	return attempt, err
}

// Amendment gives an attempt other figures, as they would be submitted. One that is empty stays as it is.
type Amendment struct{ Score, TimeSpent string }

// Amended is an attempt after its correction.
type Amended struct {
	ranking.Attempt
	// Counts is false if the attempt has no part in its player's entry, as when another is better or later.
	Counts bool   `json:"counts"`
	Change string `json:"change,omitempty"` // the id by which the correction can be undone
}

// Amend corrects an attempt of the current round, which keeps its place in time. Repeating it changes nothing.
func (s *Service) Amend(ctx context.Context, scoreID string, amendment Amendment, seen ...backend.Seen) (amended Amended, err error) {
	err = s.onScore(ctx, scoreID, func(batch *backend.Batch) error {
		history, corrections, err := s.standingScore(ctx, batch, scoreID, seen)
		if err != nil {
			return err
		}
		game, present := batch.Game, corrections.Amended(history.Score)
		wanted, problem := amendment.applyTo(game, *present)
		if problem != nil {
			return problem
		}
		records, owner, err := s.ownersHistory(ctx, batch.Head, present.UserID)
		if err != nil {
			return err
		}
		amended = Amended{}
		if wanted.Score != present.Score || wanted.TimeSpent != present.TimeSpent {
			if problem := ranking.UsageOf(owner, records).Plus(&wanted).Check(game); problem != nil {
				return problem
			}
			fact := batch.Add(amendmentOf(present, wanted.Score, wanted.TimeSpent))
			corrections.Note(&fact)
			records = append(records, fact)
			amended.Change = fact.ID
		}
		amended.Attempt = corrections.Attempt(game, history.Score)
		amended.Counts = !corrections.Voided(scoreID) && counts(game, owner, history.Score, records)
		return nil
	})
	return amended, err
}

func (a Amendment) applyTo(game *backend.Game, score backend.Record) (backend.Record, *backend.Error) {
	rules := *game
	if a.Score == "" { // the score that stays need not be within today's bounds
		a.Score = game.Points(score.Score).String()
		rules.MinScore, rules.MaxScore = score.Score, score.Score
	}
	problem := ranking.CheckFigures(&rules, &score, a.Score, a.TimeSpent)
	return score, problem
}

func amendmentOf(score *backend.Record, points, timeSpent int64) backend.Record {
	fact := ranking.About(backend.KindAmend, score)
	fact.Detail.Was = &backend.Former{Score: score.Score, TimeSpent: score.TimeSpent}
	fact.Score, fact.TimeSpent = points, timeSpent
	return fact
}

// ownersHistory returns the round's records of the player whom a user's scores count for.
func (s *Service) ownersHistory(ctx context.Context, head backend.Head, userID string) (_ []backend.Record, owner string, err error) {
	register, err := s.options.Followers.People(ctx, head)
	if err != nil {
		return nil, "", err
	}
	owner = register.Owner(userID)
	histories, err := lookup.ByUser(ctx, s.options.Log, backend.Selection{Game: head.Game.Key, After: head.Game.RoundStart, Users: []string{owner}})
	return histories[owner], owner, err
}

// counts reports whether a score that is not void has a part in its owner's all-time entry.
func counts(game *backend.Game, owner string, score *backend.Record, history []backend.Record) bool {
	if game.ScoreType != backend.Cumulative {
		entry := ranking.FolderFor(game, calendar.Always).Replay(owner, history, 0).Entry(calendar.Forever)
		return entry != nil && entry.Seq == score.Seq
	}
	standing := slices.Collect(maps.Values(ranking.PartResults(game, owner, history, 0)))
	return score.Details().Part == "" || slices.ContainsFunc(standing, func(part ranking.PartResult) bool { return part.ID == score.ID })
}

// HiddenPlayer is someone whom the organiser has hidden.
type HiddenPlayer struct {
	backend.Person
	Banned bool `json:"banned,omitempty"` // so showing them would not put them on a board
}

// Hidden returns the players whom the organiser keeps off the boards in this round, by name.
func (s *Service) Hidden(ctx context.Context, gameID string) ([]HiddenPlayer, error) {
	head, err := s.options.Followers.Head(ctx, gameID)
	if err != nil {
		return nil, err
	}
	hides, err := s.options.Log.Read(ctx, backend.Selection{
		Game: head.Game.Key, After: head.Game.RoundStart, Only: backend.Facts, Kinds: []backend.RecordKind{backend.KindHide},
	})
	if err != nil {
		return nil, fmt.Errorf("read who has been hidden: %w", err)
	}
	if len(hides) == 0 {
		return []HiddenPlayer{}, nil
	}
	corrections, err := s.corrections(ctx, head.Game, usersOf(hides)...)
	if err != nil {
		return nil, err
	}
	register, err := s.options.Followers.People(ctx, head)
	if err != nil {
		return nil, err
	}
	players := []HiddenPlayer{}
	for _, person := range corrections.HiddenPlayers() {
		players = append(players, HiddenPlayer{person, register.IsBanned(person.UserID)})
	}
	return players, nil
}
