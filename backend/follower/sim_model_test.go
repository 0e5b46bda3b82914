package follower_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/ranking"
)

// fold returns the public table of a cumulative game after some records. It shares no code with Ladder's own.
// The scores are so large and random that no two totals tie.
func fold(records []backend.Record) string {
	var game *backend.Game
	voided, hidden, erasedAt := map[string]bool{}, map[string]bool{}, map[string]int64{}
	for _, r := range records {
		game = cmp.Or(r.Details().State, game)
		switch r.Kind {
		case backend.KindVoid, backend.KindRestore:
			voided[r.Details().Target] = r.Kind == backend.KindVoid
		case backend.KindHide, backend.KindUnhide:
			hidden[r.UserID] = r.Kind == backend.KindHide
		case backend.KindErase:
			hidden[r.UserID], erasedAt[r.UserID] = false, r.Seq
		case backend.KindReset:
			clear(hidden)
		}
	}
	totals := map[string]int64{}
	for _, r := range records[game.RoundStart:] {
		heldBack := game.FrozenAt != 0 && r.Seq > game.FrozenAt
		struckOut := voided[r.ID] || hidden[r.UserID] || r.Seq < erasedAt[r.UserID]
		if r.Kind == backend.KindScore && !heldBack && !struckOut {
			totals[r.UserID] += r.Score
		}
	}
	users := slices.SortedFunc(maps.Keys(totals), func(a, b string) int { return cmp.Compare(totals[a], totals[b]) })
	if game.Order == backend.Descending {
		slices.Reverse(users)
	}
	table := boards.Table{Total: len(users), Frozen: game.FrozenAt != 0}
	for i, userID := range users {
		table.Entries = append(table.Entries, ranking.Row{Rank: i + 1, UserID: userID, Score: backend.Decimal{Units: totals[userID]}})
	}
	return describe(table)
}

func describe(table boards.Table) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%d players, frozen %t", table.Total, table.Frozen)
	for _, row := range table.Entries {
		fmt.Fprintf(&text, "; %d %s %d", row.Rank, row.UserID, row.Score.Units)
	}
	return text.String()
}

// position is a point in the history of the log.
type position struct{ timeline, seq int }

func (d *database) end() position { return position{len(d.timelines) - 1, len(d.current().records)} }

// find returns where a record was last written.
func (d *database) find(id string) (at position) {
	for number, t := range d.timelines {
		for _, record := range t.records[t.inherited:] {
			if record.ID == id {
				at = position{number, int(record.Seq)}
			}
		}
	}
	return at
}

// survivors returns how many of the records up to a position a later timeline still has.
func (d *database) survivors(at position, timeline int) int {
	for _, t := range d.timelines[at.timeline+1 : timeline+1] {
		at.seq = min(at.seq, t.inherited)
	}
	return at.seq
}

// explains reports whether a table is the fold of a prefix of the log that leaves out nothing up to the
// given positions, other than what a rollback has taken.
func (d *database) explains(table string, known []position) bool {
	for number, t := range slices.Backward(d.timelines) {
		least := 1
		for _, at := range known {
			if at.timeline > number {
				return false
			}
			least = max(least, d.survivors(at, number))
		}
		for length := len(t.records); length >= least; length-- {
			if !splitsImport(t.records, length) && d.agrees(table, t.records[:length]) {
				return true
			}
		}
	}
	return false
}

// agrees reports whether a table is the fold of some records. Ranks that lag may read scores that a later erasure has
// blanked already, so until they reach that erasure they may have less of its player.
func (d *database) agrees(table string, records []backend.Record) bool {
	want := fold(records)
	for _, t := range d.timelines {
		for _, s := range t.scrubs {
			if s.upTo >= int64(len(records)) {
				table, want = leaveOut(table, s.userID), leaveOut(want, s.userID)
			}
		}
	}
	return table == want
}

// leaveOut takes a player's row out of a table, with the count and the ranks that depend on it.
func leaveOut(table, userID string) string {
	rows := strings.Split(table, "; ")
	rows = slices.DeleteFunc(rows, func(row string) bool { return slices.Contains(strings.Fields(row), userID) })
	for i := range rows {
		rows[i] = strings.TrimLeft(rows[i], "0123456789")
	}
	return strings.Join(rows, "; ")
}

// splitsImport reports whether a prefix has only some of the records that must show all at once.
func splitsImport(records []backend.Record, length int) bool {
	return slices.ContainsFunc(records[:length], func(r backend.Record) bool { return r.Seq+r.Details().Spans > int64(length) })
}

// isFoldAt reports whether a table is that of some version of the log that has a cursor's record.
func (d *database) isFoldAt(table string, cursor backend.Cursor) bool {
	return slices.ContainsFunc(d.timelines, func(t *timeline) bool {
		hasRecord := int(cursor.Seq) <= len(t.records) && cursor.IsAt(&t.records[cursor.Seq-1])
		return hasRecord && d.agrees(table, t.records[:cursor.Seq])
	})
}
