package organiser

import (
	"context"
	"slices"

	"ladder/backend"
)

// tieReach is how far to each side of the prize cut-off a tie is listed.
const tieReach = 25

// Standings implements backend.Results.
func (s *Service) Standings(ctx context.Context, gameID string, page backend.Page) (backend.TrueStandings, error) {
	game, err := s.ledger.Game(ctx, gameID)
	if err != nil {
		return backend.TrueStandings{}, err
	}
	table, err := s.ledger.TrueTable(ctx, gameID, page)
	if err != nil {
		return backend.TrueStandings{}, err
	}
	offset := max(0, game.Prizes-tieReach)
	near, err := s.ledger.TrueTable(ctx, gameID, backend.Page{Offset: offset, Size: game.Prizes - offset + tieReach})
	return backend.TrueStandings{Table: table, Tie: tieAt(near.Entries, game.Prizes-offset)}, err
}

// tieAt returns the run of equal scores that is divided just before rows[cut], if there is one.
func tieAt(rows []backend.Row, cut int) *backend.PrizeTie {
	if cut == 0 || cut >= len(rows) || rows[cut-1].Score != rows[cut].Score {
		return nil
	}
	tie, score := &backend.PrizeTie{DecidedBy: "time_spent"}, rows[cut].Score
	if rows[cut-1].TimeSpent == rows[cut].TimeSpent {
		tie.DecidedBy = "submitted_at"
	}
	tie.Entries = slices.DeleteFunc(rows, func(row backend.Row) bool { return row.Score != score })
	return tie
}

// Reveal implements backend.Results.
func (s *Service) Reveal(ctx context.Context, gameID string) (backend.Reveal, error) {
	game, err := s.ledger.Game(ctx, gameID)
	if err != nil {
		return backend.Reveal{}, err
	}
	reveal := backend.Reveal{Podium: game.Podium, Entries: []backend.Row{}}
	if reveal.Revealed == 0 {
		return reveal, nil
	}
	table, err := s.ledger.TrueTable(ctx, gameID, backend.Page{Offset: backend.PodiumPlaces - reveal.Revealed, Size: reveal.Revealed})
	reveal.Entries = table.Entries
	return reveal, err
}
