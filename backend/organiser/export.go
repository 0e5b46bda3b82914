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
	fold := func() (map[string]*backend.Player, error) { return foldPlayers(game, records, rulings) }
	return backend.Export{
		Game: game, Round: number, Standings: standings(game, fold), Attempts: attempts(game, scores, rulings, fold),
	}, nil
}

// folding reads a round, and returns its players by id.
type folding func() (map[string]*backend.Player, error)

func foldPlayers(game *backend.Game, records iter.Seq2[*backend.Record, error], rulings *ranking.Rulings) (map[string]*backend.Player, error) {
	folder, players := ranking.FolderFor(game, ranking.Always), map[string]*backend.Player{}
	for record, err := range records {
		if err != nil {
			return nil, err
		}
		if players[record.UserID] == nil {
			players[record.UserID] = rulings.NewPlayer(record.UserID)
		}
		folder.Count(players[record.UserID], record, rulings)
	}
	return players, nil
}

// attempts gives each score its player's last name, so that a rename survives an import.
func attempts(game *backend.Game, scores iter.Seq2[*backend.Record, error], rulings *ranking.Rulings, fold folding) iter.Seq2[backend.Attempt, error] {
	return func(yield func(backend.Attempt, error) bool) {
		var players map[string]*backend.Player
		if !game.IsQuiz() { // its players cannot be renamed
			var err error
			if players, err = fold(); err != nil {
				yield(backend.Attempt{}, err)
				return
			}
		}
		for score, err := range scores {
			if err != nil {
				yield(backend.Attempt{}, err)
				return
			}
			attempt := rulings.Attempt(game, score)
			if player := players[score.UserID]; player != nil {
				attempt.Name = cmp.Or(player.Name, player.UserID)
			}
			if !yield(attempt, nil) {
				return
			}
		}
	}
}

func standings(game *backend.Game, fold folding) iter.Seq2[backend.Row, error] {
	return func(yield func(backend.Row, error) bool) {
		players, err := fold()
		if err != nil {
			yield(backend.Row{}, err)
			return
		}
		numbering := ranking.NumberFrom(game, backend.Forever, 0, 0)
		for _, placed := range ranking.Sort(game, backend.Forever, slices.Collect(maps.Values(players))) {
			if !yield(numbering.Next(placed.Player), nil) {
				return
			}
		}
	}
}
