package organiser

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ladder/backend"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
)

// screeningChunk is how many steps of screening are read at a time.
const screeningChunk = 1000

// AttemptSearch picks the newest attempts of the current round: one player's, or those of the players whom
// FindPlayers finds by Text. Those that screening has not let through are among them.
type AttemptSearch struct {
	UserID string
	Text   string
	// WithoutLink keeps only those that players typed in themselves, as anyone can while entry is open.
	WithoutLink bool
	Before      int64 // a position in the log, or 0 for its end
	Limit       int
}

// AttemptPage is what a search found. One player's attempts are oldest first, and others newest first.
type AttemptPage struct {
	Attempts []ranking.Attempt `json:"scores"`
	Next     int64             `json:"next,omitempty"` // the Before that finds older ones, if there are any
}

// Attempts returns those that a search finds.
func (s *Service) Attempts(ctx context.Context, gameID string, search AttemptSearch) (AttemptPage, error) {
	if err := cmp.Or(ranking.CheckText("user_id", search.UserID, ranking.MaxUserID), ranking.CheckText("q", search.Text, ranking.MaxName)); err != nil {
		return AttemptPage{}, err
	}
	head, err := s.options.Followers.Head(ctx, gameID)
	if err != nil {
		return AttemptPage{}, err
	}
	game := head.Game
	selection, mayFind, err := s.selectionFor(ctx, head, search)
	if err != nil || !mayFind {
		return AttemptPage{Attempts: []ranking.Attempt{}}, err
	}
	log, err := s.search.Log(ctx, head) // even with no text, so that the names are ready once some is typed
	if err != nil {
		return AttemptPage{}, err
	}
	read := s.readAttempts
	if search.WithoutLink {
		read = s.readWithoutLink
	}
	scores, unconfirmed, err := read(ctx, log, game, selection)
	if err != nil || len(scores) == 0 {
		return AttemptPage{Attempts: []ranking.Attempt{}}, err
	}
	var next int64
	if len(scores) > search.Limit {
		scores = scores[:search.Limit]
		next = scores[search.Limit-1].Seq
	}
	corrections, err := s.corrections(ctx, game, usersOf(scores)...)
	if err != nil {
		return AttemptPage{}, err
	}
	attempts := make([]ranking.Attempt, len(scores))
	for i := range scores {
		attempts[i] = corrections.Attempt(game, &scores[i])
		attempts[i].Status = cmp.Or(unconfirmed[scores[i].ID], attempts[i].Status)
	}
	if err := s.addVerdicts(ctx, game, attempts); err != nil {
		return AttemptPage{}, err
	}
	if search.UserID != "" {
		slices.Reverse(attempts)
	}
	if search.UserID != "" || search.Text != "" || game.PeopleAt != 0 {
		err = s.noteNewNames(ctx, head, attempts)
	}
	return AttemptPage{attempts, next}, err
}

// readAttempts returns a selection's submissions, newest first, and the status of each that is not confirmed.
func (s *Service) readAttempts(ctx context.Context, log backend.Log, game *backend.Game, selection backend.Selection) ([]backend.Record, map[string]backend.Status, error) {
	scores, err := log.Read(ctx, selection)
	if err != nil {
		return nil, nil, fmt.Errorf("read the attempts: %w", err)
	}
	return s.withUnconfirmed(ctx, log, game, selection, scores)
}

// readWithoutLink is readAttempts for the scores that players entered with no personal link. Once only the
// roster is admitted there are no more of those, so it looks no further than that change.
func (s *Service) readWithoutLink(ctx context.Context, log backend.Log, game *backend.Game, selection backend.Selection) ([]backend.Record, map[string]backend.Status, error) {
	if game.Submit == backend.RosterOnly {
		admittedAt, err := s.lastChangeOf(ctx, game, "submit")
		if err != nil || admittedAt == 0 {
			return nil, nil, err
		}
		selection.UpTo = min(admittedAt, cmp.Or(selection.UpTo, admittedAt))
	}
	var typed []backend.Record
	wanted := selection.Limit
	selection.Limit = screeningChunk
	for len(typed) < wanted {
		scores, err := log.Read(ctx, selection)
		if err != nil {
			return nil, nil, fmt.Errorf("read the attempts: %w", err)
		}
		for i := range scores {
			if scores[i].Source == backend.FromPlayer && !scores[i].Details().ByLink && !scores[i].Details().ByStaff {
				typed = append(typed, scores[i])
			}
		}
		if len(scores) < selection.Limit {
			break
		}
		selection.UpTo = scores[len(scores)-1].Seq - 1
	}
	return typed, nil, nil
}

// lastChangeOf returns where in this round a setting last changed, or 0.
func (s *Service) lastChangeOf(ctx context.Context, game *backend.Game, field string) (seq int64, err error) {
	settings := backend.Selection{Game: game.Key, After: game.RoundStart, Only: backend.Facts, Kinds: []backend.RecordKind{backend.KindSettings}}
	for fact, err := range backend.Scan(ctx, s.options.Log, settings) {
		if err != nil {
			return 0, fmt.Errorf("read the changes: %w", err)
		}
		if slices.Contains(fact.Detail.Fields, field) {
			seq = fact.Seq
		}
	}
	return seq, nil
}

// addVerdicts tells the attempts that a rejection has voided from those that the organiser has.
func (s *Service) addVerdicts(ctx context.Context, game *backend.Game, attempts []ranking.Attempt) error {
	var voided []string
	for _, attempt := range attempts {
		if attempt.Status == backend.Voided {
			voided = append(voided, attempt.ID)
		}
	}
	histories, err := lookup.Histories(ctx, s.options.Log, game.Key, voided)
	for i := range attempts {
		if history := histories[attempts[i].ID]; history != nil && history.Refused() {
			attempts[i].Verdict = history.Status
		}
	}
	return err
}

// withUnconfirmed merges into a selection's scores, newest first, the submissions that screening has not
// let through, and returns their statuses by id.
func (s *Service) withUnconfirmed(ctx context.Context, log backend.Log, game *backend.Game, selection backend.Selection, scores []backend.Record) ([]backend.Record, map[string]backend.Status, error) {
	limit := selection.Limit
	statuses := map[string]backend.Status{}
	if len(scores) == limit {
		selection.After = scores[limit-1].Seq
	}
	selection.Only = backend.Screening
	selection.Limit = screeningChunk
	for len(statuses) < limit {
		steps, err := log.Read(ctx, selection)
		if err != nil {
			return nil, nil, fmt.Errorf("read the screened attempts: %w", err)
		}
		var ids []string
		for i := range steps {
			if steps[i].Kind == backend.KindPending {
				ids = append(ids, steps[i].ID)
			}
		}
		histories, err := lookup.Histories(ctx, s.options.Log, game.Key, ids)
		if err != nil {
			return nil, nil, err
		}
		for id, history := range histories {
			if history.Score == nil && !history.Erased {
				scores = append(scores, *history.First)
				statuses[id], _ = history.Outcome(game)
			}
		}
		if len(steps) < screeningChunk {
			break
		}
		selection.UpTo = steps[len(steps)-1].Seq - 1
	}
	slices.SortFunc(scores, func(a, b backend.Record) int { return cmp.Compare(b.Seq, a.Seq) })
	return scores[:min(limit, len(scores))], statuses, nil
}
