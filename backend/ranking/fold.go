package ranking

import (
	"cmp"
	"math"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
)

// Folder turns a player's records into their entries. It is not safe for concurrent use.
type Folder struct {
	game       *backend.Game
	dimensions []calendar.Dimension
	keeps      func(calendar.Span) bool // picks the periods of those dimensions that get entries

	// The periods of the last score, and the time for which all of them hold. The next score mostly has the same.
	from, until backend.Millis
	periods     []calendar.Period
}

// FolderFor returns a folder for just one period.
func FolderFor(game *backend.Game, span calendar.Span) *Folder {
	keeps := func(s calendar.Span) bool { return s.Period == span.Period }
	return &Folder{game: game, dimensions: []calendar.Dimension{span.Dimension}, keeps: keeps}
}

// CurrentFolder returns a folder for the periods that have not expired.
func CurrentFolder(game *backend.Game, dimensions []calendar.Dimension, now time.Time) *Folder {
	return &Folder{game: game, dimensions: dimensions, keeps: func(s calendar.Span) bool { return !s.ExpiredAt(now) }}
}

func (f *Folder) periodsAt(at backend.Millis) []calendar.Period {
	if at >= f.from && at < f.until {
		return f.periods
	}
	f.from, f.until, f.periods = math.MinInt64, math.MaxInt64, f.periods[:0]
	for _, dimension := range f.dimensions {
		span := f.game.Calendar.SpanAt(dimension, at.Time())
		if !span.Holds(at.Time()) { // the first season is still to come
			f.until = min(f.until, backend.MillisOf(span.Start))
			continue
		}
		if f.keeps(span) {
			f.periods = append(f.periods, span.Period)
		}
		if dimension != calendar.AllTime {
			f.from = max(f.from, backend.MillisOf(span.Start))
			f.until = min(f.until, backend.MillisOf(span.End))
		}
	}
	return f.periods
}

// Add folds one score into a player, in place. If the score is for a part, the player must have that part
// loaded, unless it is new.
func (f *Folder) Add(player *backend.Player, score *backend.Record) {
	detail := score.Details()
	if score.UserID == player.UserID { // and not that of someone who was merged into them
		takeNameAndGroups(player, score, &detail)
	}
	partKey := Comparable(detail.Part)
	for _, period := range f.periodsAt(score.SubmittedAt) {
		if detail.AllTimeOnly && period != calendar.Forever {
			continue
		}
		attempt := backend.Entry{
			Period: period, Score: score.Score, TimeSpent: score.TimeSpent, ReachedAt: score.SubmittedAt, Seq: score.Seq,
			ImprovedBy: score.Seq, Metadata: detail.Metadata,
		}
		if partKey != "" && !replacePart(player, partKey, &attempt, score.ReceivedAt()) {
			continue
		}
		attempt.Moved, attempt.Change = attempt.Score != 0, attempt.Score
		if entry := player.Entry(period); entry != nil {
			*entry = f.merge(*entry, attempt)
		} else {
			player.Entries = append(player.Entries, attempt)
		}
	}
}

func takeNameAndGroups(player *backend.Player, score *backend.Record, detail *backend.Detail) {
	// A player who has gone by their id has no name for a stranger to fill in.
	mayName := len(player.Entries) == 0 || score.Source != backend.FromPlayer
	if detail.Renames || player.Name == "" && mayName {
		player.Name = score.Name
	}
	JoinGroups(&player.Person, score, backend.GroupKinds)
	player.Groups = player.Or(detail.Listed)
}

// JoinGroups moves a player to the groups that a record names. A group keeps the spelling with which the
// player joined it.
func JoinGroups(player *backend.Person, record *backend.Record, kinds []backend.GroupKind) (moved bool) {
	for _, kind := range kinds {
		if named := record.Group(kind); named.Name != "" && !SameGroup(named, player.Group(kind)) {
			player.Join(named)
			moved = true
		}
	}
	return moved
}

// merge gives the same entry whatever order back-dated attempts were logged in.
func (f *Folder) merge(entry, attempt backend.Entry) backend.Entry {
	later := attempt.ReachedAt >= entry.ReachedAt
	merged := entry
	switch f.game.ScoreType {
	case backend.Latest:
		if later {
			merged = attempt
		}
	case backend.Cumulative:
		if reachesTotal(attempt, entry, later) {
			merged = attempt
		}
		merged.Score = entry.Score + attempt.Score
		merged.TimeSpent = min(max(entry.TimeSpent+attempt.TimeSpent, 0), slowest-1)
	default:
		if f.ahead(&attempt, &entry) {
			merged = attempt
		}
	}
	merged.ImprovedBy = entry.ImprovedBy
	merged.Change = cmp.Or(merged.Score-entry.Score, entry.Change)
	if merged != entry && f.ahead(&merged, &entry) {
		merged.ImprovedBy = attempt.Seq
	}
	return merged
}

// reachesTotal reports whether a total counts as reached by the new attempt. It is reached by the last score
// that moved it, or by the first score if none has.
func reachesTotal(attempt, total backend.Entry, later bool) bool {
	if attempt.Moved {
		return later || !total.Moved
	}
	return !total.Moved && !later
}

func (f *Folder) ahead(a, b *backend.Entry) bool {
	order := f.game.Order
	if a.Score != b.Score {
		return Compare(order, backend.Key{Score: a.Score}, backend.Key{Score: b.Score}) < 0
	}
	return Compare(order, KeyOf(order, "", a), KeyOf(order, "", b)) < 0
}

// Sort returns those of the players who are on a period's board, best first.
func Sort(game *backend.Game, period calendar.Period, players []*backend.Player) []*backend.Player {
	type keyed struct {
		key    backend.Key
		player *backend.Player
	}
	all := make([]keyed, 0, len(players))
	for _, player := range players {
		if entry := player.Entry(period); entry != nil && !player.Hidden {
			all = append(all, keyed{KeyOf(game.Order, player.UserID, entry), player})
		}
	}
	slices.SortFunc(all, func(a, b keyed) int { return Compare(game.Order, a.key, b.key) })
	sorted := make([]*backend.Player, len(all))
	for i := range all {
		sorted[i] = all[i].player
	}
	return sorted
}
