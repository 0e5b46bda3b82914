package organiser

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
	"ladder/backend/sheets"
)

// Export returns one round, under the rules that it had. number is 0 for the current one. It reads the log
// up to a fixed point rather than the ranks, so it is of one moment however long the download takes.
func (s *Service) Export(ctx context.Context, gameID string, number int) (sheets.Export, error) {
	rounds, err := s.Rounds(ctx, gameID)
	if err != nil {
		return sheets.Export{}, err
	}
	number = cmp.Or(number, len(rounds))
	if number < 1 || number > len(rounds) {
		return sheets.Export{}, backend.ErrUnknownRound.With(number)
	}
	game, upTo := rounds[number-1].Game, rounds[number-1].UpTo
	selection := backend.Selection{Game: game.Key, After: game.RoundStart, UpTo: upTo, Only: backend.Facts}
	facts, err := s.options.Log.Read(ctx, selection)
	if err != nil {
		return sheets.Export{}, fmt.Errorf("read the corrections: %w", err)
	}
	selection.Only = backend.Scores
	e := exporter{game, ranking.CorrectionsOf(facts), s.options.Sorter.ByPlayer(ctx, game.Key, game.RoundStart, upTo)}
	players := ranking.FolderFor(game, calendar.Always).Players(e.byPlayer, e.corrections)
	return sheets.Export{
		Game: game, Round: number,
		Standings: e.standings(s.options.Sorter.Sort(ctx, game, calendar.Forever, players)),
		Attempts:  e.attempts(backend.Scan(ctx, s.options.Log, selection)),
	}, nil
}

type exporter struct {
	game        *backend.Game
	corrections *ranking.Corrections
	byPlayer    iter.Seq2[*backend.Record, error]
}

func (e exporter) standings(sorted iter.Seq2[*backend.Player, error]) iter.Seq2[ranking.Row, error] {
	return func(yield func(ranking.Row, error) bool) {
		numbering := ranking.NumberFrom(e.game, calendar.Forever, 0, 0)
		for player, err := range sorted {
			if err != nil {
				yield(ranking.Row{}, err)
				return
			}
			if !yield(numbering.Next(player), nil) {
				return
			}
		}
	}
}

// attempts gives each score its player's last name, so that a rename survives an import.
func (e exporter) attempts(scores iter.Seq2[*backend.Record, error]) iter.Seq2[ranking.Attempt, error] {
	return func(yield func(ranking.Attempt, error) bool) {
		names, err := e.changedNames()
		if err != nil {
			yield(ranking.Attempt{}, err)
			return
		}
		for score, err := range scores {
			if err != nil {
				yield(ranking.Attempt{}, err)
				return
			}
			attempt := e.corrections.Attempt(e.game, score)
			attempt.Name = cmp.Or(names[score.UserID], attempt.Name)
			if !yield(attempt, nil) {
				return
			}
		}
	}
}

// changedNames returns the last names of just those players who have a score under another.
func (e exporter) changedNames() (map[string]string, error) {
	names := map[string]string{}
	if e.game.IdentifyBy == backend.ByName { // its players cannot be renamed
		return names, nil
	}
	folder := ranking.FolderFor(e.game, calendar.Always)
	player := &backend.Player{}
	var first string // the name on their first record
	for record, err := range e.byPlayer {
		if err != nil {
			return nil, err
		}
		if record.UserID != player.UserID {
			player = e.corrections.NewPlayer(record.UserID)
			first = record.Name
		}
		folder.Count(player, record, e.corrections)
		scoredUnderAnother := record.Kind == backend.KindScore && record.Name != first
		if scoredUnderAnother || player.Name != first || names[player.UserID] != "" {
			names[player.UserID] = cmp.Or(player.Name, player.UserID)
		}
	}
	return names, nil
}

// Sorter puts a game's worth of things in order, without Ladder having to hold them all at once.
type Sorter interface {
	// ByPlayer yields a stretch of a log, one player's records after another's.
	ByPlayer(ctx context.Context, game backend.GameKey, after, upTo int64) iter.Seq2[*backend.Record, error]
	// Sort yields players by their entries in a period, best first.
	Sort(ctx context.Context, game *backend.Game, period calendar.Period, players iter.Seq2[*backend.Player, error]) iter.Seq2[*backend.Player, error]
}
