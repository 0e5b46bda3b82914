package social

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// board is all of one player's friends' board. Only checked changes once it is made.
type board struct {
	userID  string
	table   boards.Table
	me      *ranking.Row
	userIDs []string // those in the table, and then the other friends in order of id

	series      uint64 // of the game's version
	stamp       string // of the friends
	made, until time.Time
	// checked is a position in the game's log, up to which no record is missing from the table.
	checked atomic.Int64
}

// Board ranks a player among their friends, and is as fresh as any other read. Its page runs through the
// ranked and on through the unranked.
func (s *Service) Board(ctx context.Context, view boards.View, userID string, page boards.Page) (Table, error) {
	started := time.Now()
	friends, followers, err := s.options.Store.Circles(ctx, userID)
	if err != nil {
		return Table{}, fmt.Errorf("look up the friends: %w", err)
	}
	view.Dimension = cmp.Or(view.Dimension, calendar.AllTime)
	view.Group = backend.Everyone
	key := boardKey{userID, view}
	b := s.cache.get(key)
	hit, err := s.isCurrent(ctx, view.GameID, b, friends)
	if err != nil {
		return Table{}, err
	}
	if !hit {
		b, err = s.compute(ctx, view, friends)
		if err != nil {
			return Table{}, err
		}
		s.cache.put(key, b)
	}
	table, err := s.show(ctx, b, followers, page)
	if err != nil {
		return Table{}, err
	}
	s.stats.observe(hit, time.Since(started))
	return table, nil
}

// isCurrent reports whether computing a cached board again would give the same one. b may be nil.
func (s *Service) isCurrent(ctx context.Context, gameID string, b *board, friends Circle) (bool, error) {
	now := s.options.Clock()
	if b == nil || b.stamp != friends.Stamp || now.Before(b.made) || !now.Before(b.until) {
		return false, nil
	}
	// The log's own head, as other reads can see a score from another instance before its hint arrives.
	head, err := s.options.Followers.Head(ctx, gameID)
	if err != nil {
		return false, err
	}
	version, err := s.options.Followers.Version(ctx, gameID)
	if err != nil || version.Series != b.series {
		return false, err
	}
	return s.cache.tailOf(b.series).leavesUnchanged(ctx, s.options.Log, b, head)
}

func (s *Service) compute(ctx context.Context, view boards.View, friends Circle) (*board, error) {
	// Both are taken before the table, so a change that comes in between makes the board look out of date.
	now := s.options.Clock()
	version, err := s.options.Followers.Version(ctx, view.GameID)
	if err != nil {
		return nil, err
	}
	friendIDs, err := s.members(ctx, friends, nil)
	if err != nil {
		return nil, err
	}
	table, err := s.options.Boards.Among(ctx, view, append(friendIDs, friends.UserID))
	if err != nil {
		return nil, err
	}
	b := &board{table: table, userID: friends.UserID, series: version.Series, stamp: friends.Stamp, made: now, until: now.Add(boardLifetime)}
	b.checked.Store(version.Seq)
	if end := table.ResetsAt; end != nil && end.After(now) && end.Before(b.until) {
		b.until = *end
	}
	if table.Final || table.Finalising || table.IsPast { // it can change with no new record about these players
		b.until = now
	}
	for i, row := range table.Entries {
		b.userIDs = append(b.userIDs, row.UserID)
		if row.UserID == b.userID {
			b.me = &table.Entries[i]
		}
	}
	ranked := setOf(b.userIDs)
	unranked := slices.DeleteFunc(friendIDs, func(userID string) bool { return ranked[userID] })
	slices.Sort(unranked)
	b.userIDs = append(b.userIDs, unranked...)
	return b, nil
}

// show returns a page of a board, with what is never cached: who follows back, who is online, and the
// names of the unranked, whose renaming leaves no record in this game.
func (s *Service) show(ctx context.Context, b *board, followers Circle, page boards.Page) (Table, error) {
	rows := pageOf(b.table.Entries, page)
	friends, err := s.describe(ctx, followers, pageOf(b.userIDs, page), len(rows))
	if err != nil {
		return Table{}, err
	}
	table := Table{
		Entries: make([]Row, len(rows)), Total: b.table.Total, Me: b.me, Frozen: b.table.Frozen, PeriodInfo: b.table.PeriodInfo,
		Unranked: friends[len(rows):], UnrankedTotal: len(b.userIDs) - len(b.table.Entries),
	}
	for i, row := range rows {
		table.Entries[i] = Row{Row: row, Mutual: friends[i].Mutual, Online: friends[i].Online}
	}
	return table, nil
}

func pageOf[T any](items []T, page boards.Page) []T {
	return items[min(page.Offset, len(items)):min(page.Offset+page.Size, len(items))]
}

func (b *board) size() int { return len(b.userIDs) + boardOverhead }

// Row is one line of a friends' board.
type Row struct {
	ranking.Row
	Mutual bool  `json:"mutual"`
	Online *bool `json:"online,omitempty"`
}

// Table is part of the board of a player and their friends.
type Table struct {
	Entries       []Row        `json:"entries"`
	Total         int          `json:"total"`
	Unranked      []Friend     `json:"unranked"`
	UnrankedTotal int          `json:"unranked_total"`
	Me            *ranking.Row `json:"me"`
	Frozen        bool         `json:"frozen"`
	boards.PeriodInfo
}
