package organiser

import (
	"cmp"
	"context"
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

// screeningChunk is how many steps of screening are read at a time.
const screeningChunk = 1000

// Attempts implements backend.Records.
func (s *Service) Attempts(ctx context.Context, gameID string, search backend.AttemptSearch) ([]backend.Attempt, error) {
	if err := cmp.Or(ranking.CheckText("user_id", search.UserID, ranking.MaxUserID), ranking.CheckText("q", search.Text, ranking.MaxName)); err != nil {
		return nil, err
	}
	head, err := s.ledger.Head(ctx, gameID)
	if err != nil {
		return nil, err
	}
	game := head.Game
	selection := backend.Selection{Game: game.Key, After: game.RoundStart, Only: backend.Scores, Limit: search.Limit, NewestFirst: true}
	selection.NameContains = ranking.Comparable(search.Text)
	if search.UserID != "" {
		selection.Users = []string{search.UserID}
	}
	scores, err := s.log.Read(ctx, selection)
	if err != nil {
		return nil, err
	}
	scores, unconfirmed, err := s.withUnconfirmed(ctx, game, selection, scores)
	if err != nil || len(scores) == 0 {
		return []backend.Attempt{}, err
	}
	users := make([]string, len(scores))
	for i := range scores {
		users[i] = scores[i].UserID
	}
	facts, err := s.facts(ctx, game, users...)
	rulings := ranking.RulingsOf(facts)
	attempts := make([]backend.Attempt, len(scores))
	for i := range scores {
		attempts[i] = rulings.Attempt(game, &scores[i])
		attempts[i].Status = cmp.Or(unconfirmed[scores[i].ID], attempts[i].Status)
	}
	if search.UserID != "" {
		slices.Reverse(attempts)
	}
	return attempts, err
}

// withUnconfirmed merges into a selection's scores, newest first, the submissions that screening has not
// let through, and returns their statuses by id.
func (s *Service) withUnconfirmed(ctx context.Context, game *backend.Game, selection backend.Selection, scores []backend.Record) ([]backend.Record, map[string]backend.Status, error) {
	limit, statuses := selection.Limit, map[string]backend.Status{}
	if len(scores) == limit {
		selection.After = scores[limit-1].Seq
	}
	selection.Only, selection.Limit = backend.Screening, screeningChunk
	for more := true; more && len(statuses) < limit; {
		steps, err := s.log.Read(ctx, selection)
		if err != nil {
			return nil, nil, err
		}
		if more = len(steps) == screeningChunk; more {
			selection.UpTo = steps[len(steps)-1].Seq - 1
		}
		var ids []string
		for i := range steps {
			if steps[i].Kind == backend.KindPending {
				ids = append(ids, steps[i].ID)
			}
		}
		stories, err := ranking.FindStories(ctx, s.log, game.Key, ids)
		if err != nil {
			return nil, nil, err
		}
		for id, story := range stories {
			if story.Score == nil && !story.Erased {
				scores = append(scores, *story.Entry)
				statuses[id], _ = story.Outcome(game)
			}
		}
	}
	slices.SortFunc(scores, func(a, b backend.Record) int { return cmp.Compare(b.Seq, a.Seq) })
	return scores[:min(limit, len(scores))], statuses, nil
}
