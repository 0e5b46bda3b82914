package scores

import (
	"context"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Receipt implements backend.Intake.
func (s *Service) Receipt(ctx context.Context, id string) (backend.Receipt, error) {
	story, err := ranking.FindStory(ctx, s.Log, id)
	if err != nil {
		return backend.Receipt{}, err
	}
	gameID, err := s.GameOf(ctx, story.Entry.Game)
	if err != nil {
		return backend.Receipt{}, err
	}
	receipts, err := s.receiptsFor(ctx, gameID, []ranking.Story{*story})
	if err != nil {
		return backend.Receipt{}, err
	}
	return receipts[0], nil
}

func (s *Service) receiptsFor(ctx context.Context, gameID string, stories []ranking.Story) ([]backend.Receipt, error) {
	return onLane(ctx, s, gameID, func(l *lane) ([]backend.Receipt, error) {
		receipts := unranked(l.now().head.Game, stories)
		return receipts, l.complete(ctx, receipts, stories)
	})
}

// GameOf implements backend.Ledger.
func (s *Service) GameOf(ctx context.Context, key backend.GameKey) (string, error) {
	for retried := false; ; retried = true {
		for _, l := range s.allLanes() {
			if l.key == key {
				return l.id, nil
			}
		}
		if retried {
			return "", backend.ErrUnknownGame
		}
		if err := s.readHeads(ctx); err != nil {
			return "", err
		}
	}
}

// unranked returns receipts that say only what the log does: a score that stands is merely accepted.
func unranked(game *backend.Game, stories []ranking.Story) []backend.Receipt {
	receipts := make([]backend.Receipt, len(stories))
	for i := range stories {
		story, receipt := &stories[i], &receipts[i]
		receipt.ID, receipt.UserID, receipt.Appealable = story.Entry.ID, story.Entry.UserID, story.AppealProblem(game) == nil
		if receipt.Status, receipt.Reason = story.Outcome(game); receipt.Status == backend.Confirmed {
			receipt.Status = backend.Accepted
		}
	}
	return receipts
}

// complete confirms, and places, the accepted receipts whose scores the ranks have reached.
func (l *lane) complete(ctx context.Context, receipts []backend.Receipt, stories []ranking.Story) error {
	var accepted []int
	var users []string
	for i := range receipts {
		if receipts[i].Status == backend.Accepted {
			accepted, users = append(accepted, i), append(users, receipts[i].UserID)
		}
	}
	if len(accepted) == 0 {
		return nil
	}
	_, reading, err := l.read(ctx, backend.Request{Queries: playerQueries(backend.Overall, users)})
	if err != nil {
		return err
	}
	for n, window := range reading.Windows {
		confirm(&receipts[accepted[n]], stories[accepted[n]].Score, &reading.Cursor, window)
	}
	return nil
}

func confirm(receipt *backend.Receipt, score *backend.Record, at *backend.Cursor, window backend.Window) {
	if score.Seq <= at.Seq {
		receipt.Status = backend.Confirmed
		if at.FrozenAt == 0 && score.Seq > at.RoundStart && len(window.Players) > 0 {
			place(receipt, window, score.Seq)
		}
	}
}

func place(receipt *backend.Receipt, window backend.Window, seq int64) {
	figures := struct {
		rank, total int
		percentile  backend.Decimal
		improved    bool
	}{window.TieStart + 1, window.Total, percentileOf(window), window.Players[0].Entry(backend.Forever).ImprovedBy == seq}
	receipt.Rank, receipt.Total = &figures.rank, &figures.total
	receipt.Percentile, receipt.Improved = &figures.percentile, &figures.improved
}
