package backend

import (
	"math/big"

	"ladder/backend/calendar"
)

// Tally sums up the entries of a group's members. It is to a table of groups what a Player is to a board.
// A stored Tally is never modified.
type Tally struct {
	ID        string
	Spellings []Spelling   // the commonest first
	Totals    []GroupTotal // one for each current period in which a member has an entry
}

// Spelling counts the members who spell their group one way. Only the present members count, so a rebuild
// picks the same spelling.
type Spelling struct {
	Name    string
	Members int64
	// Seqs is the sum of their entries' positions in the log. Of two spellings with as many members, the one
	// with the lower sum came first.
	Seqs int64
}

// GroupTotal is a group's result in one period.
type GroupTotal struct {
	Period calendar.Period
	Sample
	Best Sum // of the best GroupScore.Count entries, in a game that sets one
}

// Name returns the group's name, as most of its members spell it.
func (t *Tally) Name() string { return t.Spellings[0].Name }

// Total returns the group's result in a period, or nil.
func (t *Tally) Total(period calendar.Period) *GroupTotal {
	for i := range t.Totals {
		if t.Totals[i].Period == period {
			return &t.Totals[i]
		}
	}
	return nil
}

// IsBlank reports whether the group has no member with an entry.
func (t *Tally) IsBlank() bool { return len(t.Totals) == 0 }

// Sample is a number of scores and their sum.
type Sample struct {
	Count int64 `json:"count"`
	Sum   Sum   `json:"sum"`
}

// SampleOf returns the sample of one score. With a sign of -1, adding it takes that score away.
func SampleOf(score, sign int64) Sample { return Sample{sign, SumOf(sign * score)} }

// Plus returns the sample with another's scores added.
func (s Sample) Plus(other Sample) Sample {
	return Sample{s.Count + other.Count, s.Sum.Plus(other.Sum)}
}

// Mean returns the exact mean. The sample must have a score.
func (s Sample) Mean() *big.Rat { return new(big.Rat).SetFrac(s.Sum.Int(), big.NewInt(s.Count)) }

// Sum adds up scores in two halves, because a thousand of the largest would overflow one integer.
type Sum struct {
	High int64 `json:"high"`
	Low  int64 `json:"low"`
}

const sumBits = 26

// SumOf returns the sum of one score.
func SumOf(score int64) Sum { return Sum{score / (1 << sumBits), score % (1 << sumBits)} }

// Plus adds two sums.
func (s Sum) Plus(other Sum) Sum { return Sum{s.High + other.High, s.Low + other.Low} }

// Int returns the sum as one number.
func (s Sum) Int() *big.Int {
	sum := big.NewInt(s.High)
	sum.Lsh(sum, sumBits)
	return sum.Add(sum, big.NewInt(s.Low))
}
