package backend

import (
	"cmp"
	"encoding/json"
	"reflect"

	"ladder/backend/calendar"
)

// Parts says which parts a cumulative game's scores name: days, or those on a list. With neither, a score may
// name any part or none. In JSON it is "days" or the list.
type Parts struct {
	Days  bool
	Names []string
}

// maxShownParts is the longest list of parts that a board's rows carry, a column for each.
const maxShownParts = 24

// IsSet reports whether every score is for a part.
func (p Parts) IsSet() bool { return p.Days || len(p.Names) > 0 }

// AreShown reports whether a board's rows carry the parts.
func (p Parts) AreShown() bool { return len(p.Names) > 0 && len(p.Names) <= maxShownParts }

// MarshalJSON writes "days" or a list, which is never null.
func (p Parts) MarshalJSON() ([]byte, error) {
	if p.Days {
		return json.Marshal("days")
	}
	return json.Marshal(append([]string{}, p.Names...))
}

// UnmarshalJSON reads "days", a list, or null for an empty list.
func (p *Parts) UnmarshalJSON(data []byte) error {
	*p = Parts{Days: string(data) == `"days"`}
	if !p.Days && json.Unmarshal(data, &p.Names) != nil {
		return &json.UnmarshalTypeError{Value: string(data), Type: reflect.TypeFor[Parts]()}
	}
	if len(p.Names) == 0 {
		p.Names = nil
	}
	return nil
}

// Part holds the score that stands for one part of a player's total, in each current period that has one.
// The ranks keep it apart from the player, so a score costs the same however many parts its player has.
type Part []PartScore

// PartScore is the latest score for a part within one period.
type PartScore struct {
	Period      calendar.Period
	Score       int64
	TimeSpent   int64
	SubmittedAt Millis
	ReceivedAt  int64 // see Record.ReceivedAt
}

// IsAfter reports whether the score replaces another.
func (s PartScore) IsAfter(other PartScore) bool {
	return cmp.Or(cmp.Compare(s.SubmittedAt, other.SubmittedAt), cmp.Compare(s.ReceivedAt, other.ReceivedAt)) > 0
}

// In returns the part's score in a period, or nil.
func (p Part) In(period calendar.Period) *PartScore {
	for i := range p {
		if p[i].Period == period {
			return &p[i]
		}
	}
	return nil
}

// PartID names one part of one player. Key is the part's name, in the form in which names are compared.
type PartID struct{ UserID, Key string }
