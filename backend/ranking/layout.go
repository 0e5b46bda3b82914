package ranking

import (
	"fmt"
	"hash/crc32"
	"slices"

	"ladder/backend"
	"ladder/backend/calendar"
)

// Layout says which of a game's boards a stage keeps in the ranks, and so updates with every score.
// The zero value keeps the all-time boards of everyone, of each department and of each team.
type Layout struct {
	Periods bool // the boards of days, weeks, months and seasons too
	Regions Regions
}

// Regions lists the regions that have boards. Those of a cold one are computed when they are asked for.
type Regions struct {
	IDs  []string `json:"ids"`
	Cold []string `json:"cold"`
}

// hotDimensions are those of a hot region's boards that the ranks keep. The others are seldom read.
var hotDimensions = []calendar.Dimension{calendar.Daily, calendar.Weekly, calendar.Season, calendar.AllTime}

func (r Regions) isHot(id string) bool {
	return slices.Contains(r.IDs, id) && !slices.Contains(r.Cold, id)
}

// Dimensions returns those of a game's dimensions that have boards.
func (l Layout) Dimensions(game *backend.Game) []calendar.Dimension {
	if l.Periods {
		return game.Dimensions
	}
	return []calendar.Dimension{calendar.AllTime}
}

// Keeps reports whether the ranks hold a group's boards of one dimension.
func (l Layout) Keeps(game *backend.Game, group backend.Group, dimension calendar.Dimension) bool {
	switch {
	case group == backend.Everyone:
		return true
	case group.Name == "": // where a name is known within a department, having none is a department too
		return group.Kind == backend.Department && game.IdentifyBy == backend.ByName
	case group.Kind == backend.Region && game.GroupScore.Count == 0: // the best few are found on the board
		return slices.Contains(hotDimensions, dimension) && l.Regions.isHot(group.Name)
	default:
		return l.Ranks(group)
	}
}

// Ranks reports whether a group has a row in the table of its kind.
func (l Layout) Ranks(group backend.Group) bool {
	return group.Name != "" && (group.Kind != backend.Region || slices.Contains(l.Regions.IDs, group.Name))
}

// Digest changes whenever the layout keeps other boards.
func (l Layout) Digest() string {
	hot := slices.Sorted(slices.Values(l.Regions.IDs))
	hot = slices.DeleteFunc(hot, func(id string) bool { return !l.Regions.isHot(id) })
	return fmt.Sprintf("periods=%t/regions=%x", l.Periods, crc32.ChecksumIEEE(fmt.Append(nil, hot)))
}

// ScopeOf returns the name that a group's boards are stored under, however the group is spelt.
func ScopeOf(group backend.Group) backend.Scope {
	switch group.Kind {
	case backend.Everyone.Kind:
		return backend.Global
	case backend.Region: // an id from the configuration, which has only one spelling
		return backend.Scope("region:" + group.Name)
	case backend.Department:
		return backend.Scope("dept:" + Comparable(group.Name))
	default:
		return backend.Scope(string(group.Kind) + ":" + Comparable(group.Name))
	}
}

// BoardOf returns a group's board for a period.
func BoardOf(group backend.Group, period calendar.Period) backend.Board {
	return backend.Board{Scope: ScopeOf(group), Period: period}
}

// TableOf returns the table of the groups of one kind, for a period.
func TableOf(kind backend.GroupKind, period calendar.Period) backend.Board {
	return backend.Board{Scope: backend.Scope(backend.TablePrefix + kind), Period: period}
}

// SameGroup reports whether two groups differ at most in their spelling.
func SameGroup(a, b backend.Group) bool { return a == b || ScopeOf(a) == ScopeOf(b) }
