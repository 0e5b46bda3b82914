package social

import (
	"cmp"
	"context"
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
	userID   string
	table    boards.Table
	me       *ranking.Row
	unranked []string // the friends who are not in the table, in order of id

	series      uint64 // of the game's version
	stamp       string // of the friends
	made, until time.Time
	// checked is a position in the game's log, up to which no record is missing from the table.
	checked atomic.Int64
}

// Board implements backend.Friends.
func (s *Service) Board(ctx context.Context, view boards.View, userID string, page boards.Page) (Table, error) {
	started := time.Now()
	friends, followers, err := s.Store.Circles(ctx, userID)
	if err != nil {
		return Table{}, err
	}
	view.Dimension, view.Group = cmp.Or(view.Dimension, calendar.AllTime), backend.Everyone
	key := boardKey{userID, view}
	b, err := s.cached(ctx, key, friends)
	hit := b != nil
	if err == nil && !hit {
		b, err = s.compute(ctx, key, friends)
	}
	if err != nil {
		return Table{}, err
	}
	table, err := s.show(ctx, b, followers, page)
	if err == nil {
		s.stats.observe(hit, time.Since(started))
	}
	return table, err
}

// cached returns nil unless there is a board that computing it again would not change.
func (s *Service) cached(ctx context.Context, key boardKey, friends Circle) (*board, error) {
	b, now := s.boards.get(key), s.Clock()
	if b == nil || b.stamp != friends.Stamp || now.Before(b.made) || !now.Before(b.until) {
		return nil, nil //nolint:nilnil // a miss
	}
	// The log's own head, as other reads can see a score from another instance before its hint arrives.
	head, err := s.Followers.Head(ctx, key.view.GameID)
	if err != nil {
		return nil, err
	}
	version, err := s.Followers.Version(ctx, key.view.GameID)
	if err != nil || version.Series != b.series {
		return nil, err
	}
	if holds, err := s.boards.tailOf(b.series).spares(ctx, s.Log, b, head); !holds {
		return nil, err
	}
	return b, nil
}

func (s *Service) compute(ctx context.Context, key boardKey, friends Circle) (*board, error) {
	// Both are taken first, so that they err on the side of computing again.
	now := s.Clock()
	version, err := s.Followers.Version(ctx, key.view.GameID)
	if err != nil {
		return nil, err
	}
	friendIDs, err := s.members(ctx, friends, nil)
	if err != nil {
		return nil, err
	}
	table, err := s.Boards.Among(ctx, key.view, append(friendIDs, key.userID))
	if err != nil {
		return nil, err
	}
	b := &board{table: table, userID: key.userID, series: version.Series, stamp: friends.Stamp, made: now, until: now.Add(boardLifetime)}
	b.checked.Store(version.Seq)
	if end := table.ResetsAt; end != nil && end.After(now) && end.Before(b.until) {
		b.until = *end
	}
	ranked := make(map[string]bool, len(table.Entries))
	for i, row := range table.Entries {
		if ranked[row.UserID] = true; row.UserID == key.userID {
			b.me = &table.Entries[i]
		}
	}
	b.unranked = slices.DeleteFunc(friendIDs, func(userID string) bool { return ranked[userID] })
	slices.Sort(b.unranked)
	s.boards.put(key, b)
	return b, nil
}

// show returns a page of a board, with what is never cached: who follows back, who is online, and the
// names of the unranked, whose renaming leaves no record in this game.
func (s *Service) show(ctx context.Context, b *board, followers Circle, page boards.Page) (Table, error) {
	rows := part(b.table.Entries, page.Offset, page.Size)
	userIDs := make([]string, len(rows))
	for i := range rows {
		userIDs[i] = rows[i].UserID
	}
	userIDs = append(userIDs, part(b.unranked, max(0, page.Offset-b.table.Total), page.Size-len(rows))...)
	friends, err := s.describe(ctx, followers, userIDs, len(rows))
	if err != nil {
		return Table{}, err
	}
	table := Table{
		Entries: make([]Row, len(rows)), Total: b.table.Total, Me: b.me,
		Unranked: friends[len(rows):], UnrankedTotal: len(b.unranked), Frozen: b.table.Frozen, PeriodInfo: b.table.PeriodInfo,
	}
	for i, row := range rows {
		table.Entries[i] = Row{Row: row, Mutual: friends[i].Mutual, Online: friends[i].Online}
	}
	return table, nil
}

func part[T any](items []T, offset, size int) []T {
	return items[min(offset, len(items)):min(offset+size, len(items))]
}

func (b *board) size() int { return len(b.table.Entries) + len(b.unranked) + boardOverhead }

// includes reports whether anyone on the board, ranked or not, satisfies a test.
func (b *board) includes(test func(userID string) bool) bool {
	for i := range b.table.Entries {
		if test(b.table.Entries[i].UserID) {
			return true
		}
	}
	return test(b.userID) || slices.ContainsFunc(b.unranked, test)
}
