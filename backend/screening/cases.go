package screening

import (
	"cmp"
	"context"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/intake"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
)

const (
	// noticeWait is short, as a server that is stopping waits for the requests under way.
	noticeWait     = 5 * time.Second
	noticeInterval = 250 * time.Millisecond
	noticeCount    = 20
)

// Case implements backend.Review.
func (s *Service) Case(ctx context.Context, scoreID string) (Case, error) {
	history, err := lookup.History(ctx, s.Store, scoreID)
	if err != nil {
		return Case{}, err
	}
	gameID, err := s.Followers.GameOf(ctx, history.First.Game)
	if err != nil {
		return Case{}, err
	}
	head, err := s.Followers.Head(ctx, gameID)
	if err != nil {
		return Case{}, err
	}
	rounds, err := lookup.Rounds(ctx, s.Store, head)
	if err != nil {
		return Case{}, err
	}
	c := caseOf(lookup.RoundAt(rounds, history.First.Seq).Game, history) // whose decimals the score has
	c.Status, c.Reason = history.Outcome(head.Game)
	return c, nil
}

func caseOf(game *backend.Game, history *ranking.History) Case {
	entry := history.First
	c := Case{
		ID: entry.ID, GameID: game.ID, Person: entry.Person(), Score: game.Points(entry.Score), TimeSpent: backend.Seconds(entry.TimeSpent),
		SubmittedAt: entry.SubmittedAt.Time(), Summary: entry.Details().Summary, UpdatedAt: cmp.Or(history.Score, entry).At.Time(),
	}
	c.Name = cmp.Or(c.Name, c.UserID)
	c.Status, c.Reason = history.Outcome(game)
	for _, record := range history.Verdicts {
		verdict := record.Detail.Verdict
		switch c.UpdatedAt = record.At.Time(); {
		case verdict.Stage != 0:
			c.Stage, c.Evidence = verdict.Stage, verdict.Evidence
			for _, score := range verdict.History {
				c.History = append(c.History, game.Points(score))
			}
		case verdict.Status == backend.Appealed:
			c.Appeal = &Appeal{Message: verdict.Text, At: c.UpdatedAt}
		default:
			c.Note = verdict.Text
		}
	}
	return c
}

// games returns one game, or all if gameID is empty.
func (s *Service) games(ctx context.Context, gameID string) ([]*backend.Game, error) {
	if gameID == "" {
		return s.Followers.AllGames(), nil
	}
	head, err := s.Followers.Head(ctx, gameID)
	return []*backend.Game{head.Game}, err
}

// Cases implements backend.Review.
func (s *Service) Cases(ctx context.Context, gameID string, statuses []backend.Status, page boards.Page) (cases Cases, err error) {
	games, err := s.games(ctx, gameID)
	if err == nil {
		cases.Scores, err = s.flagged(ctx, games, statuses, page)
	}
	if err == nil {
		cases.Total, err = s.CountFlagged(ctx, games, statuses)
	}
	return cases, err
}

func (s *Service) flagged(ctx context.Context, games []*backend.Game, statuses []backend.Status, page boards.Page) ([]Case, error) {
	ids, err := s.Flagged(ctx, games, statuses, page)
	if err != nil {
		return nil, err
	}
	histories, err := lookup.Histories(ctx, s.Store, 0, ids)
	cases := make([]Case, 0, len(ids))
	for _, id := range ids {
		if history := histories[id]; history != nil && !history.Erased {
			game := games[slices.IndexFunc(games, func(game *backend.Game) bool { return game.Key == history.First.Game })]
			cases = append(cases, caseOf(game, history))
		}
	}
	return cases, err
}

// Notices implements backend.Review. It asks the log, which hears of every instance's verdicts.
func (s *Service) Notices(ctx context.Context, after string) (notices Notices, err error) {
	ticker := time.NewTicker(s.Every(noticeInterval))
	defer ticker.Stop()
	var games []*backend.Game
	for deadline := time.Now().Add(noticeWait); ; <-ticker.C {
		games = s.Followers.AllGames()
		if notices.Version, err = s.VerdictsVersion(ctx, games); err != nil {
			return notices, err
		}
		if notices.Version != after || time.Now().After(deadline) {
			break
		}
	}
	stopped := append([]backend.Status{backend.Rejected}, AwaitingReview...)
	if notices.Scores, err = s.flagged(ctx, games, stopped, boards.Page{Size: noticeCount}); err == nil {
		notices.Waiting, err = s.CountFlagged(ctx, games, AwaitingReview)
	}
	return notices, err
}

// AwaitingReview are the statuses of the scores in the admin's queue.
var AwaitingReview = []backend.Status{backend.Suspicious, backend.Appealed}

// Case is a score with all that the admin needs to rule on it.
type Case struct {
	ID     string `json:"id"`
	GameID string `json:"game_id"`
	backend.Person
	Score       backend.Decimal `json:"score"`
	TimeSpent   backend.Decimal `json:"time_spent,omitzero"`
	SubmittedAt time.Time       `json:"submitted_at"`
	Status      backend.Status  `json:"status"`
	intake.Explanation
	Stage     int               `json:"stage,omitempty"`
	Evidence  backend.Evidence  `json:"evidence,omitempty"`
	Summary   *backend.Summary  `json:"summary,omitempty"`
	History   []backend.Decimal `json:"history,omitempty"`
	Appeal    *Appeal           `json:"appeal,omitempty"`
	Note      string            `json:"note,omitempty"`
	UpdatedAt time.Time         `json:"updated_at"`
}

// Appeal is what a player said against a rejection.
type Appeal struct {
	Message string    `json:"message"`
	At      time.Time `json:"at"`
}

// Cases is one page of a list.
type Cases struct {
	Scores []Case `json:"scores"`
	Total  int64  `json:"total"`
}

// Notices are the newest scores that screening has stopped.
type Notices struct {
	Version string `json:"version"`
	Waiting int64  `json:"waiting"`
	Scores  []Case `json:"scores"`
}
