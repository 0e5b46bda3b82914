package ranking

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"ladder/backend"
)

// Folder turns a player's records into their entries. It is not safe for concurrent use.
type Folder struct {
	game       *backend.Game
	dimensions []backend.Dimension
	keeps      func(Span) bool

	// The periods of the last day seen, as consecutive scores mostly share one.
	dayStart, dayEnd backend.Millis
	periods          []backend.Period
}

// NewFolder returns a folder for those periods of the given dimensions that keeps accepts.
func NewFolder(game *backend.Game, dimensions []backend.Dimension, keeps func(Span) bool) *Folder {
	return &Folder{game: game, dimensions: dimensions, keeps: keeps}
}

// FolderFor returns a folder for just one period.
func FolderFor(game *backend.Game, span Span) *Folder {
	return NewFolder(game, []backend.Dimension{span.Dimension}, func(s Span) bool { return s.Period == span.Period })
}

// CurrentFolder returns a folder for the periods that have not expired.
func CurrentFolder(game *backend.Game, dimensions []backend.Dimension, now time.Time) *Folder {
	return NewFolder(game, dimensions, func(s Span) bool { return !s.ExpiredAt(now) })
}

func (f *Folder) periodsAt(at backend.Millis) []backend.Period {
	if at >= f.dayStart && at < f.dayEnd {
		return f.periods
	}
	zone := ZoneOf(f.game)
	day := SpanAt(backend.Daily, at.Time(), zone)
	f.dayStart, f.dayEnd, f.periods = backend.MillisOf(day.Start), backend.MillisOf(day.End), f.periods[:0]
	for _, dimension := range f.dimensions {
		if span := SpanAt(dimension, at.Time(), zone); f.keeps(span) {
			f.periods = append(f.periods, span.Period)
		}
	}
	return f.periods
}

// Add folds one score into a player, in place.
func (f *Folder) Add(player *backend.Player, score *backend.Record) {
	detail := score.Details()
	// A player who has gone by their id has no name for a stranger to fill in.
	if detail.Renames || player.Name == "" && (len(player.Entries) == 0 || score.Source != backend.FromPlayer) {
		player.Name = score.Name
	}
	if len(player.Entries) == 0 {
		player.Department = score.Department
	}
	player.Region = cmp.Or(score.Region, player.Region)
	attempt := backend.Entry{
		Score: score.Score, TimeSpent: score.TimeSpent, ReachedAt: score.SubmittedAt, Seq: score.Seq,
		ImprovedBy: score.Seq, Moved: score.Score != 0, Change: score.Score, Metadata: detail.Metadata,
	}
	for _, attempt.Period = range f.periodsAt(score.SubmittedAt) {
		if entry := player.Entry(attempt.Period); entry != nil {
			*entry = f.merge(*entry, attempt)
		} else {
			player.Entries = append(player.Entries, attempt)
		}
	}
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
		// A total is reached by the last score that moved it; one that never moved, by the first.
		if attempt.Moved && (later || !entry.Moved) || !attempt.Moved && !entry.Moved && !later {
			merged = attempt
		}
		merged.Score = entry.Score + attempt.Score
		merged.TimeSpent = min(entry.TimeSpent+attempt.TimeSpent, slowest-1)
	default:
		if f.ahead(&attempt, &entry) {
			merged = attempt
		}
	}
	merged.ImprovedBy, merged.Change = entry.ImprovedBy, cmp.Or(merged.Score-entry.Score, entry.Change)
	if merged != entry && f.ahead(&merged, &entry) {
		merged.ImprovedBy = attempt.Seq
	}
	return merged
}

func (f *Folder) ahead(a, b *backend.Entry) bool {
	order := f.game.Order
	if a.Score != b.Score {
		return Compare(order, backend.Key{Score: a.Score}, backend.Key{Score: b.Score}) < 0
	}
	return Compare(order, KeyOf(order, "", a), KeyOf(order, "", b)) < 0
}

// Replay computes a player from all of their records in a round. Scores logged after frozenAt are
// held back, unless it is 0; corrections count whenever they were made.
func (f *Folder) Replay(userID string, history []backend.Record, frozenAt int64) *backend.Player {
	rulings := RulingsOf(history)
	player := rulings.NewPlayer(userID)
	for i := range history {
		if frozenAt == 0 || history[i].Seq < frozenAt || history[i].Kind != backend.KindScore {
			f.Count(player, &history[i], rulings)
		}
	}
	return player
}

// Count folds any of a player's records into them: a score only if the rulings let it stand.
func (f *Folder) Count(player *backend.Player, record *backend.Record, rulings *Rulings) {
	switch {
	case record.Kind == backend.KindScore && !rulings.Voided(record.ID):
		f.Add(player, record)
	case record.Kind == backend.KindProfile && len(player.Entries) > 0:
		player.Name, player.Region = cmp.Or(record.Name, player.Name), record.Region
	case record.Kind == backend.KindErase:
		*player = *rulings.NewPlayer(player.UserID)
	}
}

// Players folds records that come one player after another, and yields those who end up on a board.
func (f *Folder) Players(records iter.Seq2[*backend.Record, error], rulings *Rulings) iter.Seq2[*backend.Player, error] {
	return func(yield func(*backend.Player, error) bool) {
		player := &backend.Player{}
		finish := func() bool { return player.Hidden || len(player.Entries) == 0 || yield(player, nil) }
		for record, err := range records {
			if err != nil {
				yield(nil, err)
				return
			}
			if record.UserID != player.UserID {
				if !finish() {
					return
				}
				player = rulings.NewPlayer(record.UserID)
			}
			f.Count(player, record, rulings)
		}
		finish()
	}
}

// ByUser groups records by player, keeping their order.
func ByUser(records []backend.Record) map[string][]backend.Record {
	histories := map[string][]backend.Record{}
	for _, record := range records {
		histories[record.UserID] = append(histories[record.UserID], record)
	}
	return histories
}

// Placed is a player with their key on one board.
type Placed struct {
	Key    backend.Key
	Player *backend.Player
}

// Sort returns those of the players who are on a period's global board, best first.
func Sort(game *backend.Game, period backend.Period, players []*backend.Player) []Placed {
	placed := make([]Placed, 0, len(players))
	for _, player := range players {
		if entry := player.Entry(period); entry != nil && !player.Hidden {
			placed = append(placed, Placed{KeyOf(game.Order, player.UserID, entry), player})
		}
	}
	slices.SortFunc(placed, func(a, b Placed) int { return Compare(game.Order, a.Key, b.Key) })
	return placed
}
