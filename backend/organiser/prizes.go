package organiser

import (
	"context"
	"slices"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/ranking"
)

// tieReach is how far to each side of the prize cut-off a tie is listed.
const tieReach = 25

// Standings returns a page of the board with the scores that a freeze holds back, and any tie for the last prize.
func (s *Service) Standings(ctx context.Context, gameID string, page boards.Page) (TrueStandings, error) {
	game, err := s.options.Followers.Game(ctx, gameID)
	if err != nil {
		return TrueStandings{}, err
	}
	table, err := s.options.Boards.TrueTable(ctx, gameID, page)
	if err != nil {
		return TrueStandings{}, err
	}
	offset := max(0, game.Prizes-tieReach)
	near, err := s.options.Boards.TrueTable(ctx, gameID, boards.Page{Offset: offset, Size: game.Prizes - offset + tieReach})
	return TrueStandings{Table: table, Tie: tieAt(near.Entries, game.Prizes-offset)}, err
}

// tieAt returns the run of equal scores that is divided just before rows[cut], if there is one.
func tieAt(rows []ranking.Row, cut int) *PrizeTie {
	if cut == 0 || cut >= len(rows) || rows[cut-1].Score != rows[cut].Score {
		return nil
	}
	score := rows[cut].Score
	tie := &PrizeTie{DecidedBy: "time_spent"}
	if rows[cut-1].TimeSpent == rows[cut].TimeSpent { // or neither has one
		tie.DecidedBy = "submitted_at"
	}
	tie.Entries = slices.DeleteFunc(rows, func(row ranking.Row) bool { return row.Score != score })
	return tie
}

// Reveal returns the places of the podium that have been revealed so far.
func (s *Service) Reveal(ctx context.Context, gameID string) (Reveal, error) {
	game, err := s.options.Followers.Game(ctx, gameID)
	if err != nil {
		return Reveal{}, err
	}
	reveal := Reveal{Podium: game.Podium, Entries: []ranking.Row{}}
	if reveal.Revealed == 0 {
		return reveal, nil
	}
	page := boards.Page{Offset: backend.PodiumPlaces - reveal.Revealed, Size: reveal.Revealed}
	if reveal.Groups != "" {
		table, err := s.options.Boards.TrueGroups(ctx, gameID, reveal.Groups, page)
		reveal.GroupEntries = slices.DeleteFunc(table.Entries, func(row ranking.GroupRow) bool { return row.Rank == nil })
		return reveal, err
	}
	table, err := s.options.Boards.TrueTable(ctx, gameID, page)
	reveal.Entries = table.Entries
	return reveal, err
}

// TrueStandings is the board that the organiser sees, whether or not it is frozen.
type TrueStandings struct {
	boards.Table
	Tie *PrizeTie `json:"tie"`
}

// PrizeTie is a run of equal scores that the prize cut-off divides.
type PrizeTie struct {
	DecidedBy string        `json:"decided_by"` // the field that separates the last winner from the next player
	Entries   []ranking.Row `json:"entries"`
}

// Reveal is the public part of the podium, best first.
type Reveal struct {
	backend.Podium
	Entries      []ranking.Row      `json:"entries"`
	GroupEntries []ranking.GroupRow `json:"group_entries,omitempty"` // in place of those, on a podium of groups
}
