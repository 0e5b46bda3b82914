package organiser

import (
	"cmp"
	"context"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Hidden implements backend.Records.
func (s *Service) Hidden(ctx context.Context, gameID string) ([]backend.Person, error) {
	head, err := s.ledger.Head(ctx, gameID)
	if err != nil {
		return nil, err
	}
	facts, err := s.facts(ctx, head.Game)
	return ranking.RulingsOf(facts).HiddenPlayers(), err
}

// Changes implements backend.Records.
func (s *Service) Changes(ctx context.Context, gameID string, before int64, limit int) ([]backend.Change, error) {
	head, err := s.ledger.Head(ctx, gameID)
	if err != nil || before == 1 {
		return []backend.Change{}, err
	}
	facts, err := s.log.Read(ctx, backend.Selection{
		Game: head.Game.Key, UpTo: max(0, before-1), Only: backend.Facts, NewestFirst: true, Limit: limit,
	})
	changes := make([]backend.Change, len(facts))
	for i := range facts {
		changes[i] = changeOf(head.Game, &facts[i])
	}
	return changes, err
}

func changeOf(game *backend.Game, fact *backend.Record) backend.Change {
	detail := fact.Details()
	change := backend.Change{
		Seq: fact.Seq, At: fact.At.Time(), Kind: fact.Kind, Fields: detail.Fields,
		UserID: fact.UserID, Name: cmp.Or(fact.Name, fact.UserID), Department: fact.Department,
	}
	if detail.Target != "" {
		change.Score, change.TimeSpent = new(game.Points(fact.Score)), backend.Seconds(fact.TimeSpent)
	}
	if detail.State != nil {
		change.Game = new(detail.State.FullInfo(change.At))
	}
	if fact.Kind == backend.KindImport || fact.Kind == backend.KindRoster {
		change.Count = new(detail.Count + len(detail.Roster))
	}
	return change
}

// round is a backend.Round with its stretch of the log.
type round struct {
	backend.Round
	after, upTo int64
}

func (s *Service) rounds(ctx context.Context, head backend.Head) ([]round, error) {
	var rounds []round
	for fact, err := range backend.Scan(ctx, s.log, backend.Selection{Game: head.Game.Key, UpTo: head.Game.RoundStart, Only: backend.Facts}) {
		if err != nil {
			return nil, err
		}
		if fact.Kind != backend.KindCreate && fact.Kind != backend.KindReset {
			continue
		}
		if last := len(rounds) - 1; last >= 0 {
			rounds[last].EndedAt, rounds[last].upTo = new(fact.At.Time()), fact.Seq
		}
		rounds = append(rounds, round{backend.Round{Round: len(rounds) + 1, StartedAt: fact.At.Time()}, fact.Seq, head.Seq})
	}
	return rounds, nil
}

// Rounds implements backend.Records.
func (s *Service) Rounds(ctx context.Context, gameID string) ([]backend.Round, error) {
	head, err := s.ledger.Head(ctx, gameID)
	if err != nil {
		return nil, err
	}
	rounds, err := s.rounds(ctx, head)
	views := make([]backend.Round, len(rounds))
	for i, r := range rounds {
		views[i] = r.Round
	}
	return views, err
}
