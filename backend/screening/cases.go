package screening

import (
	"cmp"
	"context"
	"fmt"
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

// Case returns one score, of any round.
func (s *Service) Case(ctx context.Context, scoreID string) (Case, error) {
	history, game, err := s.find(ctx, scoreID)
	if err != nil {
		return Case{}, err
	}
	var rounds []lookup.Round
	if history.Outlived(game) {
		rounds, err = lookup.Rounds(ctx, s.options.Store, backend.Head{Game: game})
	}
	if err != nil {
		return Case{}, err
	}
	return caseOf(game, rounds, history), nil
}

// caseOf shows a score with the decimals of its own round. rounds may be nil if that is the current one.
func caseOf(game *backend.Game, rounds []lookup.Round, history *ranking.History) Case {
	entry := history.First
	points := game.Points
	if history.Outlived(game) {
		points = lookup.RoundAt(rounds, entry.Seq).Game.Points
	}
	c := Case{
		ID: entry.ID, GameID: game.ID, Person: entry.Person(), Score: points(entry.Score), TimeSpent: backend.Seconds(entry.TimeSpent),
		SubmittedAt: entry.SubmittedAt.Time(), Summary: entry.Details().Summary, UpdatedAt: cmp.Or(history.Score, entry).At.Time(),
	}
	c.Name = cmp.Or(c.Name, c.UserID)
	c.Status, c.Reason = history.Outcome(game)
	for _, record := range history.Verdicts {
		c.UpdatedAt = record.At.Time()
		switch verdict := record.Detail.Verdict; {
		case verdict.Stage != 0:
			c.Stage, c.Evidence = verdict.Stage, verdict.Evidence
			for _, score := range verdict.History {
				c.History = append(c.History, points(score))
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
		return s.options.Followers.AllGames(), nil
	}
	head, err := s.options.Followers.Head(ctx, gameID)
	return []*backend.Game{head.Game}, err
}

// Cases lists the scores that have got one of the statuses in the current round, the newest verdict first.
// An empty gameID is every game.
func (s *Service) Cases(ctx context.Context, gameID string, statuses []backend.Status, page boards.Page) (Cases, error) {
	games, err := s.games(ctx, gameID)
	if err != nil {
		return Cases{}, err
	}
	cases, err := s.list(ctx, games, statuses, statuses, page)
	if err != nil || gameID == "" {
		return cases, err
	}
	counts, err := s.options.Store.CountScreened(ctx, games)
	if err != nil {
		return Cases{}, fmt.Errorf("count the pending scores: %w", err)
	}
	cases.Pending = &counts.Undecided
	return cases, nil
}

// list returns a page of the scores that have a listed status, and how many have a counted one.
func (s *Service) list(ctx context.Context, games []*backend.Game, listed, counted []backend.Status, page boards.Page) (Cases, error) {
	ids, err := s.options.Store.Flagged(ctx, games, listed, page)
	if err != nil {
		return Cases{}, fmt.Errorf("list the cases: %w", err)
	}
	histories, err := lookup.Histories(ctx, s.options.Store, 0, ids)
	if err != nil {
		return Cases{}, err
	}
	cases := Cases{Scores: []Case{}}
	rounds := map[*backend.Game][]lookup.Round{}
	for _, id := range ids {
		history := histories[id]
		if history == nil || history.Erased {
			continue
		}
		game := games[slices.IndexFunc(games, func(game *backend.Game) bool { return game.Key == history.First.Game })]
		// A score that was pending when its round ended is rejected in the next, and so is listed there.
		if history.Outlived(game) && rounds[game] == nil {
			rounds[game], err = lookup.Rounds(ctx, s.options.Store, backend.Head{Game: game})
			if err != nil {
				return Cases{}, err
			}
		}
		cases.Scores = append(cases.Scores, caseOf(game, rounds[game], history))
	}
	cases.Total, err = s.options.Store.CountFlagged(ctx, games, counted)
	return cases, err
}

// Notices waits a few seconds for its version to differ from the one given. It asks the log, which has
// every instance's verdicts.
func (s *Service) Notices(ctx context.Context, after string, picks func(gameID string) bool) (Notices, error) {
	deadline := time.Now().Add(noticeWait)
	for {
		games := slices.DeleteFunc(s.options.Followers.AllGames(), func(game *backend.Game) bool { return !picks(game.ID) })
		version, err := s.options.Store.VerdictsVersion(ctx, games)
		if err != nil {
			return Notices{}, fmt.Errorf("look for new verdicts: %w", err)
		}
		if version != after || time.Now().After(deadline) {
			stopped := append([]backend.Status{backend.Rejected}, AwaitingReview...)
			cases, err := s.list(ctx, games, stopped, AwaitingReview, boards.Page{Size: noticeCount})
			return Notices{Version: version, Waiting: cases.Total, Scores: cases.Scores}, err
		}
		time.Sleep(s.options.Every(noticeInterval))
	}
}

// AwaitingReview are the statuses of the scores in the admin's queue.
var AwaitingReview = []backend.Status{backend.Suspicious, backend.Appealed}

// Case is a score with all that the admin needs to decide on it.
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
	// Pending counts the scores that have yet to be screened, in a list of one game's cases.
	Pending *int64 `json:"pending,omitempty"`
}

// Notices are the newest scores that screening has stopped.
type Notices struct {
	Version string `json:"version"`
	Waiting int64  `json:"waiting"`
	Scores  []Case `json:"scores"`
}
