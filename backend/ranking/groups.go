package ranking

import (
	"encoding/binary"
	"math/big"
	"slices"

	"ladder/backend"
	"ladder/backend/calendar"
)

// A table of groups is ordered by keys like any board. A group's score can be too large or too fine for
// Key.Score, so it goes into the tie-break, as a fixed-point number that is followed by the count of members.
// Key.Score puts the unranked groups last. For the others it holds as much of the score as fits, which spares
// Redis most comparisons of members.
const (
	groupScoreBytes = 14
	// fractionBits tell apart any two averages of up to 2^28 members.
	fractionBits = 56
)

// zeroScore is added to every score, so that negative ones sort as unsigned bytes do.
var zeroScore = new(big.Int).Lsh(big.NewInt(1), 8*groupScoreBytes-1)

// TallyID returns the id of a group's tally, however the group is spelt. It ends the group's key, so it
// sorts by name. A descending table is read from its largest key down, so there its bytes are inverted.
func TallyID(order backend.Order, group backend.Group) string {
	if order == backend.Ascending {
		return string(ScopeOf(group))
	}
	id := []byte(ScopeOf(group) + "\x00")
	for i := range id {
		id[i] = ^id[i]
	}
	return string(id)
}

// counted returns the entries that make a group's score.
func counted(rule backend.GroupScore, total *backend.GroupTotal) backend.Sample {
	if rule.Count == 0 {
		return total.Sample
	}
	return backend.Sample{Count: min(int64(rule.Count), total.Count), Sum: total.Best}
}

func isRanked(rule backend.GroupScore, total *backend.GroupTotal) bool {
	return total.Count >= int64(rule.MinMembers)
}

// GroupKey returns the sort key of a group in one period: the better score, then the larger group, then its id.
func GroupKey(game *backend.Game, tallyID string, total *backend.GroupTotal) backend.Key {
	sample := counted(game.GroupScore, total)
	score := sample.Sum.Int()
	rough, _ := score.Float64()
	if game.GroupScore.By == backend.Average {
		rough, _ = new(big.Int).Div(score, big.NewInt(sample.Count)).Float64()
		score.Div(score.Lsh(score, fractionBits), big.NewInt(sample.Count))
	}
	members := uint32(total.Count)
	if game.Order == backend.Ascending {
		members = ^members
	}
	var raw [TieBreakLength]byte
	score.Add(score, zeroScore).FillBytes(raw[:groupScoreBytes])
	binary.BigEndian.PutUint32(raw[groupScoreBytes:], members)

	key := backend.Key{Score: int64(min(max(rough, -backend.MaxScore), backend.MaxScore)), Member: string(raw[:]) + tallyID}
	if !isRanked(game.GroupScore, total) {
		key.Score = -Top(game.Order).Score
	}
	return key
}

// SortGroups returns those of the tallies that are in a period's table, best first.
func SortGroups(game *backend.Game, period calendar.Period, tallies []*backend.Tally) []*backend.Tally {
	keys := map[*backend.Tally]backend.Key{}
	var sorted []*backend.Tally
	for _, tally := range tallies {
		if total := tally.Total(period); total != nil {
			keys[tally] = GroupKey(game, tally.ID, total)
			sorted = append(sorted, tally)
		}
	}
	slices.SortFunc(sorted, func(a, b *backend.Tally) int { return Compare(game.Order, keys[a], keys[b]) })
	return sorted
}

// GroupWindow answers a query of a table of groups, given the whole table.
func GroupWindow(table []*backend.Tally, query backend.Query) backend.Window {
	window := backend.Window{Total: len(table)}
	position := 0
	if query.Anchor == backend.AtPlayer {
		position = slices.IndexFunc(table, func(tally *backend.Tally) bool { return tally.ID == query.UserID })
	}
	start := query.Start(len(table), position)
	if position >= 0 && start < len(table) {
		window.Start = start
		window.Tallies = table[start:][:min(query.Size, len(table)-start)]
	}
	return window
}

// GroupRow is one line of a table of groups.
type GroupRow struct {
	Rank    *int                `json:"rank"` // nil for a group with too few members
	Name    string              `json:"name"`
	Score   backend.LongDecimal `json:"score"`
	Members int64               `json:"members"`
	// Average is of all the members, whichever of them make the score.
	Average backend.LongDecimal `json:"-"`
}

// GroupRows numbers a window's groups. No two share a rank.
func GroupRows(game *backend.Game, period calendar.Period, window backend.Window) []GroupRow {
	rows := make([]GroupRow, len(window.Tallies))
	for i, tally := range window.Tallies {
		total := tally.Total(period)
		rows[i] = GroupRow{Name: tally.Name(), Members: total.Count, Average: Rounded(game, total.Mean())}
		if sample := counted(game.GroupScore, total); game.GroupScore.By == backend.Average {
			rows[i].Score = Rounded(game, sample.Mean())
		} else {
			rows[i].Score = backend.LongDecimal{Units: sample.Sum.Int(), Places: game.Decimals}
		}
		if isRanked(game.GroupScore, total) {
			rows[i].Rank = new(window.Start + i + 1)
		}
	}
	return rows
}

// Rounded shows a mean of scores with two more decimals than the scores have.
func Rounded(game *backend.Game, mean *big.Rat) backend.LongDecimal {
	hundredths := new(big.Rat).Mul(mean, big.NewRat(100, 1))
	units, _ := new(big.Int).SetString(hundredths.FloatString(0), 10)
	return backend.LongDecimal{Units: units, Places: game.Decimals + 2}
}
