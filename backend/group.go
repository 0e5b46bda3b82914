package backend

import "math/big"

// GroupKind is a way to divide players. A player is in at most one group of each kind, and their entries
// move with them.
type GroupKind string

// The kinds of group.
const (
	Department GroupKind = "department" // named by a score, in the games that use it
	Region     GroupKind = "region"     // set on a registered user, for every game
)

// GroupKinds lists every kind.
var GroupKinds = []GroupKind{Department, Region}

// Groups names a player's group of each kind, or has "" for none. Its JSON form is a stored format.
type Groups struct {
	Department string `json:"department,omitempty"`
	Region     string `json:"region,omitempty"`
}

func (g *Groups) name(kind GroupKind) *string {
	switch kind {
	case Department:
		return &g.Department
	case Region:
		return &g.Region
	default:
		panic("there is no kind of group called " + kind)
	}
}

// Group returns the group of one kind.
func (g Groups) Group(kind GroupKind) Group { return Group{kind, *g.name(kind)} }

// Join replaces the group of that one's kind.
func (g *Groups) Join(group Group) { *g.name(group.Kind) = group.Name }

// Group is one department or region. One without a name holds those who are in no group of its kind.
type Group struct {
	Kind GroupKind
	Name string
}

// Everyone is the zero Group, which holds all players.
var Everyone Group

// Tally sums up the all-time entries of the members who spell a group one way. Spellings are kept apart
// so that only the present members count, and a rebuild gives the same tallies.
type Tally struct {
	Group   Group
	Players int64
	Sum     Sum
	// Seqs is the sum of the entries' positions in the log. Of two spellings with as many players, the one
	// with the lower sum came first.
	Seqs int64
}

// Plus returns the tally with another's figures added.
func (t Tally) Plus(other Tally) Tally {
	t.Players += other.Players
	t.Sum.High += other.Sum.High
	t.Sum.Low += other.Sum.Low
	t.Seqs += other.Seqs
	return t
}

// Sum adds up scores in two halves, because a thousand of the largest would overflow one integer.
type Sum struct{ High, Low int64 }

const sumBase = 1 << 26

// SumOf returns the sum of one score.
func SumOf(score int64) Sum { return Sum{score / sumBase, score % sumBase} }

// Mean returns the exact mean of the tally's scores. It must have a player.
func (t Tally) Mean() *big.Rat {
	sum := big.NewInt(t.Sum.High)
	sum.Mul(sum, big.NewInt(sumBase))
	sum.Add(sum, big.NewInt(t.Sum.Low))
	return new(big.Rat).SetFrac(sum, big.NewInt(t.Players))
}
