package screening

import (
	"cmp"
	"context"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/ranking"
)

const (
	// noticeWait is short, as a server that is stopping waits for the requests under way.
	noticeWait     = 5 * time.Second
	noticeInterval = 250 * time.Millisecond
	noticeCount    = 20
)

// Case implements backend.Review.
func (s *Service) Case(ctx context.Context, scoreID string) (backend.Case, error) {
	story, err := ranking.FindStory(ctx, s.Store, scoreID)
	if err != nil {
		return backend.Case{}, err
	}
	gameID, err := s.Ledger.GameOf(ctx, story.Entry.Game)
	if err != nil {
		return backend.Case{}, err
	}
	head, err := s.Ledger.Head(ctx, gameID)
	if err != nil {
		return backend.Case{}, err
	}
	return caseOf(head.Game, story), nil
}

func caseOf(game *backend.Game, story *ranking.Story) backend.Case {
	entry := story.Entry
	c := backend.Case{
		ID: entry.ID, GameID: game.ID, Person: entry.Person(), Score: game.Points(entry.Score), TimeSpent: backend.Seconds(entry.TimeSpent),
		SubmittedAt: entry.SubmittedAt.Time(), Summary: entry.Details().Summary, UpdatedAt: cmp.Or(story.Score, entry).At.Time(),
	}
	c.Name = cmp.Or(c.Name, c.UserID)
	c.Status, c.Reason = story.Outcome(game)
	for _, record := range story.Verdicts {
		verdict := record.Detail.Verdict
		switch c.UpdatedAt = record.At.Time(); {
		case verdict.Stage != 0:
			c.Stage, c.Evidence = verdict.Stage, verdict.Evidence
			for _, score := range verdict.History {
				c.History = append(c.History, game.Points(score))
			}
		case verdict.Status == backend.Appealed:
			c.Appeal = &backend.Appeal{Message: verdict.Text, At: c.UpdatedAt}
		default:
			c.Note = verdict.Text
		}
	}
	return c
}

// games returns one game, or all if gameID is empty.
func (s *Service) games(ctx context.Context, gameID string) ([]*backend.Game, error) {
	if gameID == "" {
		return s.Ledger.AllGames(ctx), nil
	}
	head, err := s.Ledger.Head(ctx, gameID)
	return []*backend.Game{head.Game}, err
}

// Cases implements backend.Review.
func (s *Service) Cases(ctx context.Context, gameID string, statuses []backend.Status, page backend.Page) (cases backend.Cases, err error) {
	games, err := s.games(ctx, gameID)
	if err == nil {
		cases.Scores, err = s.flagged(ctx, games, statuses, page)
	}
	if err == nil {
		cases.Total, err = s.CountFlagged(ctx, games, statuses)
	}
	return cases, err
}

func (s *Service) flagged(ctx context.Context, games []*backend.Game, statuses []backend.Status, page backend.Page) ([]backend.Case, error) {
	ids, err := s.Flagged(ctx, games, statuses, page)
	if err != nil {
		return nil, err
	}
	stories, err := ranking.FindStories(ctx, s.Store, 0, ids)
	cases := make([]backend.Case, 0, len(ids))
	for _, id := range ids {
		if story := stories[id]; story != nil && !story.Erased {
			game := games[slices.IndexFunc(games, func(game *backend.Game) bool { return game.Key == story.Entry.Game })]
			cases = append(cases, caseOf(game, story))
		}
	}
	return cases, err
}

// Notices implements backend.Review. It asks the log, which hears of every instance's verdicts.
func (s *Service) Notices(ctx context.Context, after string) (notices backend.Notices, err error) {
	ticker := time.NewTicker(s.Every(noticeInterval))
	defer ticker.Stop()
	var games []*backend.Game
	for deadline := time.Now().Add(noticeWait); ; <-ticker.C {
		games = s.Ledger.AllGames(ctx)
		if notices.Version, err = s.VerdictsVersion(ctx, games); err != nil {
			return notices, err
		}
		if notices.Version != after || time.Now().After(deadline) {
			break
		}
	}
	stopped := append([]backend.Status{backend.Rejected}, backend.AwaitingReview...)
	if notices.Scores, err = s.flagged(ctx, games, stopped, backend.Page{Size: noticeCount}); err == nil {
		notices.Waiting, err = s.CountFlagged(ctx, games, backend.AwaitingReview)
	}
	return notices, err
}
