package scores

import (
	"context"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Receipt implements backend.Intake.
func (s *Service) Receipt(ctx context.Context, id string) (backend.Receipt, error) {
	score, err := backend.FindScore(ctx, s.Log, id)
	if err != nil {
		return backend.Receipt{}, err
	}
	gameID, err := s.GameOf(ctx, score.Game)
	if err != nil {
		return backend.Receipt{}, err
	}
	return onLane(ctx, s, gameID, func(l *lane) (backend.Receipt, error) {
		scores := []backend.Record{score}
		receipts := unranked(scores)
		err := l.complete(ctx, receipts, scores, true)
		return receipts[0], err
	})
}

// GameOf implements backend.Ledger.
func (s *Service) GameOf(ctx context.Context, key backend.GameKey) (string, error) {
	lanes := s.allLanes()
	for retried := false; ; retried = true {
		for _, l := range lanes {
			if l.key == key {
				return l.id, nil
			}
		}
		if retried {
			return "", backend.ErrUnknownGame
		}
		var err error
		if lanes, err = s.survey(ctx); err != nil {
			return "", err
		}
	}
}

// unranked returns receipts that promise only that the scores are durable.
func unranked(scores []backend.Record) []backend.Receipt {
	receipts := make([]backend.Receipt, len(scores))
	for i := range scores {
		receipts[i] = backend.Receipt{ID: scores[i].ID, UserID: scores[i].UserID, Status: backend.Accepted}
	}
	return receipts
}

// complete adds to receipts what has become of their scores. Only old scores can have been voided,
// so new ones need nothing from the log.
func (l *lane) complete(ctx context.Context, receipts []backend.Receipt, scores []backend.Record, old bool) error {
	users := make([]string, len(scores))
	for i := range scores {
		users[i] = scores[i].UserID
	}
	var facts []backend.Record
	if old {
		var err error
		if facts, err = l.Log.Read(ctx, backend.Selection{Game: l.key, Users: users, Only: backend.Facts}); err != nil {
			return err
		}
	}
	rulings := ranking.RulingsOf(facts)
	_, reading, err := l.read(ctx, backend.Request{Queries: playerQueries(backend.Overall, users)})
	if err != nil {
		return err
	}
	for i, window := range reading.Windows {
		receipt, score := &receipts[i], &scores[i]
		switch {
		case rulings.Voided(score.ID), score.Kind == backend.KindErased:
			receipt.Status = backend.Voided
		case score.Seq <= reading.Seq:
			receipt.Status = backend.Confirmed
			if reading.FrozenAt == 0 && score.Seq > reading.RoundStart && len(window.Players) > 0 {
				place(receipt, window, score.Seq)
			}
		}
	}
	return nil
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
