package organiser

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Export implements backend.Results. It reads the log up to a fixed point rather than the ranks, so
// it is of one moment however long the download takes, and works for past rounds too.
func (s *Service) Export(ctx context.Context, gameID string, number int) (backend.Export, error) {
	head, err := s.ledger.Head(ctx, gameID)
	if err != nil {
		return backend.Export{}, err
	}
	rounds, err := s.rounds(ctx, head)
	if err != nil {
		return backend.Export{}, err
	}
	if number = cmp.Or(number, len(rounds)); number < 1 || number > len(rounds) {
		return backend.Export{}, backend.ErrUnknownRound.With(number)
	}
	game, r := head.Game, rounds[number-1]
	selection := backend.Selection{Game: game.Key, After: r.after, UpTo: r.upTo, Only: backend.Facts}
	facts, err := s.log.Read(ctx, selection)
	if err != nil {
		return backend.Export{}, err
	}
	rulings := ranking.RulingsOf(facts)
	selection.Only = backend.Scores
	scores := backend.Scan(ctx, s.log, selection)
	selection.Only = 0
	records := backend.Scan(ctx, s.log, selection)
	return backend.Export{
		Game: game, Round: number, Standings: standings(game, records, rulings), Attempts: attempts(game, scores, rulings),
	}, nil
}

func attempts(game *backend.Game, scores iter.Seq2[*backend.Record, error], rulings *ranking.Rulings) iter.Seq2[backend.Attempt, error] {
	return func(yield func(backend.Attempt, error) bool) {
		for score, err := range scores {
			if err != nil {
				yield(backend.Attempt{}, err)
				return
			}
			if !yield(rulings.Attempt(game, score), nil) {
				return
			}
		}
	}
}

func standings(game *backend.Game, records iter.Seq2[*backend.Record, error], rulings *ranking.Rulings) iter.Seq2[backend.Row, error] {
	return func(yield func(backend.Row, error) bool) {
		folder, players := ranking.FolderFor(game, ranking.Always), map[string]*backend.Player{}
		for record, err := range records {
			if err != nil {
				yield(backend.Row{}, err)
				return
			}
			if players[record.UserID] == nil {
				players[record.UserID] = rulings.NewPlayer(record.UserID)
			}
			folder.Count(players[record.UserID], record, rulings)
		}
		numbering := ranking.NumberFrom(game, backend.Forever, 0, 0)
		for _, placed := range ranking.Sort(game, backend.Forever, slices.Collect(maps.Values(players))) {
			if !yield(numbering.Next(placed.Player), nil) {
				return
			}
		}
	}
}
