package ranking

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"ladder/backend"
)

// Corrections is what a round's corrections add up to. The zero value has none.
type Corrections struct {
	voided map[string]bool
	hidden map[string]backend.Person
}

// Note takes in the next record. Those that are not corrections change nothing.
func (c *Corrections) Note(record *backend.Record) {
	switch record.Kind {
	case backend.KindVoid:
		if c.voided == nil {
			c.voided = map[string]bool{}
		}
		c.voided[record.Details().Target] = true
	case backend.KindRestore:
		delete(c.voided, record.Details().Target)
	case backend.KindHide:
		if c.hidden == nil {
			c.hidden = map[string]backend.Person{}
		}
		c.hidden[record.UserID] = record.Person()
	case backend.KindUnhide, backend.KindErase:
		delete(c.hidden, record.UserID)
	}
}

// CorrectionsOf adds up the corrections among some records.
func CorrectionsOf(records []backend.Record) *Corrections {
	var corrections Corrections
	for i := range records {
		corrections.Note(&records[i])
	}
	return &corrections
}

// Voided reports whether a score no longer counts.
func (c *Corrections) Voided(scoreID string) bool { return c.voided[scoreID] }

// Hidden reports whether a player is kept off the boards.
func (c *Corrections) Hidden(userID string) bool {
	_, hidden := c.hidden[userID]
	return hidden
}

// NewPlayer returns a player who has no scores yet.
func (c *Corrections) NewPlayer(userID string) *backend.Player {
	return &backend.Player{Person: backend.Person{UserID: userID}, Hidden: c.Hidden(userID)}
}

// HiddenPlayers returns everyone who is hidden, by name.
func (c *Corrections) HiddenPlayers() []backend.Person {
	people := slices.AppendSeq([]backend.Person{}, maps.Values(c.hidden))
	slices.SortFunc(people, func(a, b backend.Person) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.UserID, b.UserID))
	})
	return people
}

// Attempt is one submission as the organiser sees it.
type Attempt struct {
	ID     string `json:"id"`
	UserID string `json:"user_id"`
	Name   string `json:"name"`
	backend.Groups
	Score       backend.Decimal `json:"score"`
	TimeSpent   backend.Decimal `json:"time_spent,omitzero"`
	SubmittedAt time.Time       `json:"submitted_at"`
	Status      backend.Status  `json:"status"`
	CurrentName string          `json:"current_name,omitempty"` // in a search, if the player now has another name
	// Verdict is rejected or appealed, for a score that is voided because the admin rejected it after it had counted.
	Verdict  backend.Status  `json:"verdict,omitempty"`
	Hidden   bool            `json:"hidden"`
	Source   backend.Source  `json:"source"`
	Metadata json.RawMessage `json:"metadata,omitempty"`
}

// Attempt shows a score together with the corrections to it.
func (c *Corrections) Attempt(game *backend.Game, score *backend.Record) Attempt {
	attempt := Attempt{
		ID: score.ID, UserID: score.UserID, Name: cmp.Or(score.Name, score.UserID), Groups: score.Groups,
		Score: game.Points(score.Score), TimeSpent: backend.Seconds(score.TimeSpent),
		SubmittedAt: score.SubmittedAt.Time(), Status: backend.Confirmed, Hidden: c.Hidden(score.UserID),
		Source: score.Source, Metadata: json.RawMessage(score.Details().Metadata),
	}
	if c.Voided(score.ID) {
		attempt.Status = backend.Voided
	}
	return attempt
}

// About returns a fact that concerns one score, with enough of it for the log of changes.
func About(kind backend.RecordKind, score *backend.Record) backend.Record {
	return backend.Record{
		Kind: kind, UserID: score.UserID, Name: score.Name, Groups: score.Groups,
		Score: score.Score, TimeSpent: score.TimeSpent, Detail: &backend.Detail{Target: score.ID},
	}
}
