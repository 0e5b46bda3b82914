package boards

import (
	"cmp"
	"context"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// Table is part of a leaderboard.
type Table struct {
	Entries []ranking.Row `json:"entries"`
	Total   int           `json:"total"`
	Frozen  bool          `json:"frozen"`
	PeriodInfo
	// Groups ranks the groups that the view compares, as of the same moment.
	Groups []ranking.GroupRow `json:"-"`
	// Game is the game under whose rules the table was read.
	Game *backend.Game `json:"-"`
}

// PeriodInfo says which round and period a table shows, and whether it is final.
type PeriodInfo struct {
	Round     int                `json:"round"`
	Dimension calendar.Dimension `json:"dimension"`
	Period    string             `json:"period"`
	StartsAt  time.Time          `json:"starts_at,omitzero"`
	ResetsAt  *time.Time         `json:"resets_at"`
	calendar.Days
	// The labels of its neighbours. The first season has no previous one, and a period gets its next when it ends.
	Previous string `json:"previous_period,omitempty"`
	Next     string `json:"next_period,omitempty"`
	backend.Finality
	// Finalising is set for a board that has ended, and is not final yet.
	Finalising bool `json:"finalising"`
	IsPast     bool `json:"-"` // of an earlier round
	// AsOf is set on a board that is filtered from everyone's, and says when it was last brought up to date.
	AsOf time.Time `json:"as_of,omitzero"`
}

func (r *reader) periodInfo(found answer) PeriodInfo {
	info := PeriodInfo{
		Round: r.game.Round, Dimension: r.span.Dimension, Period: r.span.Period.Label(), Days: r.span.Days(),
		Finality: r.finality, Finalising: r.canBeFinal() && !r.finality.Final, IsPast: r.past != nil, AsOf: found.asOf,
	}
	if r.span.Period == calendar.Forever {
		return info
	}
	info.StartsAt, info.ResetsAt = r.span.Start, &r.span.End
	if previous := r.game.Calendar.Before(r.span).Period; previous != r.span.Period {
		info.Previous = previous.Label()
	}
	if r.span.EndedAt(r.now) {
		info.Next = r.game.Calendar.After(r.span).Period.Label()
	}
	return info
}

// table shows an answer's first window.
func (r *reader) table(found answer) Table {
	window := found.windows[0]
	return Table{Entries: r.rows(window), Total: window.Total, Frozen: found.frozen, PeriodInfo: r.periodInfo(found), Game: r.game}
}

// Table returns a page of a board.
func (s *Service) Table(ctx context.Context, view View, page Page) (Table, error) {
	return withBoard(ctx, s, view, func(r *reader) (Table, error) {
		if view.Compare != "" {
			return r.tableWithGroups(ctx, page, view.Compare)
		}
		return r.page(ctx, page)
	})
}

func (r *reader) page(ctx context.Context, page Page) (Table, error) {
	found, err := r.rowQuery(ctx, r.pageQuery(page))
	if err != nil {
		return Table{}, err
	}
	return r.table(found), nil
}

// tableWithGroups reads both at one moment, if the ranks have both.
func (r *reader) tableWithGroups(ctx context.Context, page Page, kind backend.GroupKind) (Table, error) {
	rows, groups := r.pageQuery(page), r.groupsQuery(kind, wholeTable)
	var found, compared answer
	var err error
	if r.isKept(r.group) {
		found, err = r.rowQuery(ctx, rows, groups)
		compared = found
	} else if found, err = r.rowQuery(ctx, rows); err == nil {
		compared, err = r.readGroups(ctx, groups)
	}
	if err != nil {
		return Table{}, err
	}
	table := r.table(found)
	table.Groups = r.groupRows(compared.windows[len(compared.windows)-1])
	return table, nil
}

// Around centres on a player, and fails with ErrNotRanked if they are not on the board.
func (s *Service) Around(ctx context.Context, view View, userID string, size int) (Table, error) {
	return withBoard(ctx, s, view, func(r *reader) (Table, error) {
		owners, err := r.owners(ctx, userID)
		if err != nil {
			return Table{}, err
		}
		found, err := r.rowQuery(ctx, backend.Query{Board: r.board, Anchor: backend.AtPlayer, UserID: owners[0], Size: size})
		if err != nil {
			return Table{}, err
		}
		if len(found.windows[0].Players) == 0 {
			return Table{}, backend.ErrNotRanked
		}
		return r.table(found), nil
	})
}

// Players lists those of some players who are ranked, with their ranks on the whole board.
func (s *Service) Players(ctx context.Context, view View, userIDs []string) (Table, error) {
	return withBoard(ctx, s, view, func(r *reader) (Table, error) {
		owners, err := r.owners(ctx, userIDs...)
		if err != nil {
			return Table{}, err
		}
		found, err := r.rowQuery(ctx, r.playerQueries(owners)...)
		if err != nil {
			return Table{}, err
		}
		slices.SortFunc(found.windows, func(a, b backend.Window) int { return cmp.Compare(a.Start, b.Start) })
		table := r.table(found)
		for _, window := range found.windows[1:] {
			table.Entries = append(table.Entries, r.rows(window)...)
		}
		return table, nil
	})
}

// Among ranks some players against each other, leaving out those who have no entry.
func (s *Service) Among(ctx context.Context, view View, userIDs []string) (Table, error) {
	return withBoard(ctx, s, view, func(r *reader) (Table, error) {
		owners, err := r.owners(ctx, userIDs...)
		if err != nil {
			return Table{}, err
		}
		players, frozen, err := r.findPlayers(ctx, owners)
		if err != nil {
			return Table{}, err
		}
		players = ranking.Sort(r.game, r.span.Period, players)
		table := r.table(answer{windows: []backend.Window{{Total: len(players), Players: players}}, frozen: frozen})
		for i, player := range players {
			table.Entries[i].ScoreChange = new(r.game.Points(player.Entry(r.span.Period).Change))
		}
		return table, nil
	})
}

// owners returns the players that some ids stand for after any merges, each once.
func (r *reader) owners(ctx context.Context, userIDs ...string) ([]string, error) {
	people, err := r.people(ctx, userIDs)
	if err != nil {
		return nil, err
	}
	owners := make([]string, len(people))
	for i, person := range people {
		owners[i] = person.UserID
	}
	slices.Sort(owners)
	return slices.Compact(owners), nil
}

func (r *reader) findPlayers(ctx context.Context, userIDs []string) (players []*backend.Player, frozen bool, err error) {
	if !r.leftRanks {
		return r.tracker.Players(ctx, userIDs)
	}
	found, err := r.query(ctx, r.playerQueries(userIDs)...)
	for _, window := range found.windows {
		players = append(players, window.Players...)
	}
	return players, found.frozen, err
}
