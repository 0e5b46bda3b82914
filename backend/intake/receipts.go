package intake

import (
	"context"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/follower"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
)

// Receipt says what became of a submission. The pointers are nil until it is ranked, under a freeze,
// and for a hidden player.
type Receipt struct {
	ID         string           `json:"id"`
	UserID     string           `json:"user_id"`
	Status     backend.Status   `json:"status"`
	Rank       *int             `json:"rank"`
	Total      *int             `json:"total"`
	Percentile *backend.Decimal `json:"percentile"`
	Improved   *bool            `json:"improved"`
	Explanation
	Appealable bool `json:"appealable,omitempty"`
	// PastRound says that the score's round has ended, so it is on none of the present boards.
	PastRound bool `json:"past_round,omitempty"`
}

// Explanation is a Reason with its words, once the reader's language is known.
type Explanation struct {
	Reason backend.Reason `json:"reason_code,omitempty"`
	Words  string         `json:"reason,omitempty"`
}

// Translate fills in the words.
func (e *Explanation) Translate(language string) { e.Words = e.Reason.Text().In(language) }

// Receipt says what has become of a submission by now.
func (s *Service) Receipt(ctx context.Context, id string) (Receipt, error) {
	history, err := lookup.History(ctx, s.options.Log, id)
	if err != nil {
		return Receipt{}, err
	}
	gameID, err := s.options.Followers.GameOf(ctx, history.First.Game)
	if err != nil {
		return Receipt{}, err
	}
	receipts, err := s.receiptsFor(ctx, gameID, []ranking.History{*history})
	if err != nil {
		return Receipt{}, err
	}
	return receipts[0], nil
}

func (s *Service) receiptsFor(ctx context.Context, gameID string, histories []ranking.History) ([]Receipt, error) {
	return follower.With(ctx, s.options.Followers, gameID, func(tracker *follower.Tracker) ([]Receipt, error) {
		receipts := unranked(tracker.Game(), histories)
		return receipts, addRanks(ctx, tracker, receipts, histories)
	})
}

// unranked returns receipts that say only what the log does: a score that stands is merely accepted.
func unranked(game *backend.Game, histories []ranking.History) []Receipt {
	receipts := make([]Receipt, len(histories))
	for i := range histories {
		history, receipt := &histories[i], &receipts[i]
		receipt.ID, receipt.UserID = history.First.ID, history.First.UserID
		receipt.Appealable = history.AppealProblem(game) == nil
		receipt.PastRound = history.Outlived(game)
		receipt.Status, receipt.Reason = history.Outcome(game)
		if receipt.Status == backend.Confirmed {
			receipt.Status = backend.Accepted
		}
	}
	return receipts
}

// addRanks confirms, and places, the accepted receipts whose scores the ranks have reached.
func addRanks(ctx context.Context, tracker *follower.Tracker, receipts []Receipt, histories []ranking.History) error {
	register, err := tracker.KnownPeople(ctx)
	if err != nil {
		return err
	}
	var accepted []int
	var queries []backend.Query
	for i := range receipts {
		if receipts[i].Status == backend.Accepted {
			accepted = append(accepted, i)
			queries = append(queries, backend.PlayerQuery(backend.Overall, register.Owner(receipts[i].UserID)))
		}
	}
	if len(accepted) == 0 {
		return nil
	}
	reading, err := tracker.Read(ctx, backend.Request{Queries: queries})
	if err != nil {
		return err
	}
	for n, i := range accepted {
		receipts[i].confirm(histories[i].Score, &reading.Cursor, reading.Windows[n])
	}
	return nil
}

// confirm fills in what the ranks say of a score, given its player's place as read at a cursor.
func (r *Receipt) confirm(score *backend.Record, at *backend.Cursor, place backend.Window) {
	if score.Seq > at.Seq {
		return
	}
	r.Status = backend.Confirmed
	if at.FrozenAt != 0 || score.Seq < at.RoundStart || len(place.Players) == 0 {
		return
	}
	r.UserID = place.Players[0].UserID // which is another if the score's player was merged
	r.Rank, r.Total = new(place.TieStart+1), new(place.Total)
	r.Percentile = new(ranking.PercentileOf(place))
	r.Improved = new(place.Players[0].Entry(calendar.Forever).ImprovedBy == score.Seq)
}
