package backend

import "cmp"

// GroupKind is a way to divide players. A player is in at most one group of each kind, and their entries
// move with them. A game pays for a kind only once a player is in a group of it.
type GroupKind string

// The kinds of group.
const (
	Department GroupKind = "department"
	Region     GroupKind = "region" // set on a registered user, for every game
	Team       GroupKind = "team"
)

// GroupKinds lists every kind. Stored checksums depend on the order, so a new one goes at the end.
var GroupKinds = []GroupKind{Department, Region, Team}

// NamedKinds are those that a score, a sheet or the organiser names. They belong to one game.
var NamedKinds = []GroupKind{Department, Team}

// Groups names a player's group of each kind, or has "" for none. Its JSON form is a stored format.
type Groups struct {
	Department string `json:"department,omitempty"`
	Region     string `json:"region,omitempty"`
	Team       string `json:"team,omitempty"`
}

func (g *Groups) name(kind GroupKind) *string {
	switch kind {
	case Department:
		return &g.Department
	case Region:
		return &g.Region
	case Team:
		return &g.Team
	default:
		panic("there is no kind of group called " + kind)
	}
}

// Group returns the group of one kind.
func (g Groups) Group(kind GroupKind) Group { return Group{kind, *g.name(kind)} }

// Join replaces the group of that one's kind.
func (g *Groups) Join(group Group) { *g.name(group.Kind) = group.Name }

// Or returns these groups, with those of other for the kinds that have none.
func (g Groups) Or(other Groups) Groups {
	return Groups{cmp.Or(g.Department, other.Department), cmp.Or(g.Region, other.Region), cmp.Or(g.Team, other.Team)}
}

// Group is one department, team or region. One without a name holds those who are in no group of its kind.
type Group struct {
	Kind GroupKind
	Name string
}

// Everyone is the zero Group, which holds all players.
var Everyone Group

// GroupScore says how the entries of a group's members become the group's score.
type GroupScore struct {
	By         Aggregate `json:"by"`
	Count      int       `json:"count,omitempty"`       // only the best so many count; 0 is all
	MinMembers int       `json:"min_members,omitempty"` // a group with fewer entries is listed last, unranked
}

// Aggregate is a way to make one number of many.
type Aggregate string

// The aggregates.
const (
	Average Aggregate = "average"
	Total   Aggregate = "sum"
)
