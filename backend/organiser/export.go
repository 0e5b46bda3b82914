package organiser

import (
	"cmp"
	"context"
	"iter"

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
	selection.Only = backend.Scores
	e := exporter{game, ranking.RulingsOf(facts), s.Sorter.ByPlayer(ctx, game.Key, r.after, r.upTo)}
	return backend.Export{
		Game: game, Round: number,
		Standings: e.standings(s.Sorter.Sort(ctx, game, ranking.FolderFor(game, ranking.Always).Players(e.byPlayer, e.rulings))),
		Attempts:  e.attempts(backend.Scan(ctx, s.log, selection)),
	}, nil
}

type exporter struct {
	game     *backend.Game
	rulings  *ranking.Rulings
	byPlayer iter.Seq2[*backend.Record, error]
}

func (e exporter) standings(sorted iter.Seq2[*backend.Player, error]) iter.Seq2[backend.Row, error] {
	return func(yield func(backend.Row, error) bool) {
		numbering := ranking.NumberFrom(e.game, backend.Forever, 0, 0)
		for player, err := range sorted {
			if err != nil {
				yield(backend.Row{}, err)
				return
			}
			if !yield(numbering.Next(player), nil) {
				return
			}
		}
	}
}

// attempts gives each score its player's last name, so that a rename survives an import.
func (e exporter) attempts(scores iter.Seq2[*backend.Record, error]) iter.Seq2[backend.Attempt, error] {
	return func(yield func(backend.Attempt, error) bool) {
		names, err := e.changedNames()
		if err != nil {
			yield(backend.Attempt{}, err)
			return
		}
		for score, err := range scores {
			if err != nil {
				yield(backend.Attempt{}, err)
				return
			}
			attempt := e.rulings.Attempt(e.game, score)
			if attempt.Name = cmp.Or(names[score.UserID], attempt.Name); !yield(attempt, nil) {
				return
			}
		}
	}
}

// changedNames returns the last names of just those players who have a score under another.
func (e exporter) changedNames() (map[string]string, error) {
	names := map[string]string{}
	if e.game.IsQuiz() { // its players cannot be renamed
		return names, nil
	}
	folder, player := ranking.FolderFor(e.game, ranking.Always), &backend.Player{}
	var first string
	for record, err := range e.byPlayer {
		if err != nil {
			return nil, err
		}
		if record.UserID != player.UserID {
			player, first = e.rulings.NewPlayer(record.UserID), record.Name
		}
		folder.Count(player, record, e.rulings)
		if _, changed := names[player.UserID]; changed || player.Name != first || record.Kind == backend.KindScore && record.Name != first {
			names[player.UserID] = cmp.Or(player.Name, player.UserID)
		}
	}
	return names, nil
}
