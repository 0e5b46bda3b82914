package ranking

import (
	"cmp"
	"encoding/json"
	"iter"
	"maps"
	"slices"
	"time"

	"ladder/backend"
)

// Corrections is what a round's corrections add up to.
type Corrections struct {
	voided  map[string]*backend.Record // by the score's id, the void that holds
	amended map[string]*backend.Record // by the score's id, its last amendment
	hidden  map[string]backend.Person
	banned  map[string]bool
	merged  map[string]string // the player that each was merged into
}

// Note takes in the next record. Those that are not corrections change nothing.
func (c *Corrections) Note(record *backend.Record) {
	switch record.Kind {
	case backend.KindVoid:
		put(&c.voided, record.Detail.Target, record)
	case backend.KindRestore:
		delete(c.voided, record.Detail.Target)
	case backend.KindAmend:
		put(&c.amended, record.Detail.Target, record)
	case backend.KindHide:
		put(&c.hidden, record.UserID, record.Person())
	case backend.KindUnhide:
		delete(c.hidden, record.UserID)
	case backend.KindBan:
		put(&c.banned, record.UserID, true)
	case backend.KindUnban:
		delete(c.banned, record.UserID)
	case backend.KindErase:
		delete(c.hidden, record.UserID)
		delete(c.banned, record.UserID)
	case backend.KindEdit:
		if c.Hidden(record.UserID) {
			c.hidden[record.UserID] = record.Person()
		}
	case backend.KindMerge:
		put(&c.merged, record.UserID, record.Details().Other)
	}
}

// put makes a map only when it is needed, as most players have no corrections.
func put[V any](m *map[string]V, key string, value V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = value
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
func (c *Corrections) Voided(scoreID string) bool { return c.voided[scoreID] != nil }

// Withdrawn reports whether a score is void because its import was undone.
func (c *Corrections) Withdrawn(scoreID string) bool {
	return c.Voided(scoreID) && c.voided[scoreID].Detail.Withdrawn
}

// HasPlayed reports whether a player's history has a score, other than one of an import that was undone.
func HasPlayed(history []backend.Record) bool {
	corrections := CorrectionsOf(history)
	return slices.ContainsFunc(history, func(r backend.Record) bool { return r.Kind.HasScore() && !corrections.Withdrawn(r.ID) })
}

// Hidden reports whether the organiser keeps a player off the boards.
func (c *Corrections) Hidden(userID string) bool {
	_, hidden := c.hidden[userID]
	return hidden
}

// KeptOff reports whether a player is hidden or banned.
func (c *Corrections) KeptOff(userID string) bool { return c.Hidden(userID) || c.banned[userID] }

// Amended returns a score with the figures that it has now.
func (c *Corrections) Amended(score *backend.Record) *backend.Record {
	amendment := c.amended[score.ID]
	if amendment == nil {
		return score
	}
	amended := *score
	amended.Score, amended.TimeSpent = amendment.Score, amendment.TimeSpent
	return &amended
}

// mergedInto yields a player, then the one they were merged into, and so on. It ends even if a restore of
// two logs has made a circle.
func (c *Corrections) mergedInto(userID string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for range len(c.merged) + 1 {
			if userID == "" || !yield(userID) {
				return
			}
			userID = c.merged[userID]
		}
	}
}

// Owner returns the player whose scores a player's now are: themselves, unless they were merged.
func (c *Corrections) Owner(userID string) (owner string) {
	for userID := range c.mergedInto(userID) {
		owner = userID
	}
	return owner
}

// Counts reports whether the scores that were logged for one player count for another.
func (c *Corrections) Counts(logged, userID string) bool {
	if logged == userID {
		return true
	}
	return slices.Contains(slices.Collect(c.mergedInto(logged)), userID)
}

// Stands reports whether a score has a part in a player's entries. A banned player's scores have none in those of
// someone whom they were merged into.
func (c *Corrections) Stands(score *backend.Record, userID string) bool {
	if c.Voided(score.ID) {
		return false
	}
	if score.UserID == userID {
		return true
	}
	owners := slices.Collect(c.mergedInto(score.UserID))
	end := slices.Index(owners, userID)
	return end >= 0 && !slices.ContainsFunc(owners[:end], func(userID string) bool { return c.banned[userID] })
}

// NewPlayer returns a player who has no scores yet.
func (c *Corrections) NewPlayer(userID string) *backend.Player {
	return &backend.Player{Person: backend.Person{UserID: userID}, Hidden: c.KeptOff(userID) || c.merged[userID] != ""}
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
	Part        string          `json:"part,omitempty"`
	Score       backend.Decimal `json:"score"`
	TimeSpent   backend.Decimal `json:"time_spent,omitzero"`
	SubmittedAt time.Time       `json:"submitted_at"`
	Status      backend.Status  `json:"status"`
	CurrentName string          `json:"current_name,omitempty"` // in a search, if the player now has another name
	MergedInto  string          `json:"merged_into,omitempty"`  // in a search, the player whom it now counts for
	// Verdict is rejected or appealed, for a score that is voided because the admin rejected it after it had counted.
	Verdict   backend.Status  `json:"verdict,omitempty"`
	Hidden    bool            `json:"hidden"`
	Banned    bool            `json:"banned,omitempty"` // in a search, whether its player is
	Source    backend.Source  `json:"source"`
	Metadata  json.RawMessage `json:"metadata,omitempty"`
	ByLink    bool            `json:"by_link,omitempty"`
	Corrected bool            `json:"corrected,omitempty"` // its figures are not those that were submitted
	// AllTimeOnly is set for an imported score that counts in no period.
	AllTimeOnly bool `json:"all_time_only,omitempty"`
}

// Attempt shows a score together with the corrections to it.
func (c *Corrections) Attempt(game *backend.Game, score *backend.Record) Attempt {
	detail, amended := score.Details(), c.Amended(score)
	attempt := Attempt{
		ID: score.ID, UserID: score.UserID, Name: cmp.Or(score.Name, score.UserID), Groups: score.Groups,
		Part: detail.Part, Score: game.Points(amended.Score), TimeSpent: backend.Seconds(amended.TimeSpent),
		SubmittedAt: score.SubmittedAt.Time(), Status: backend.Confirmed, Hidden: c.Hidden(score.UserID),
		Source: score.Source, Metadata: json.RawMessage(detail.Metadata), ByLink: detail.ByLink,
		Corrected: amended.Score != score.Score || amended.TimeSpent != score.TimeSpent, AllTimeOnly: detail.AllTimeOnly,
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
		Score: score.Score, TimeSpent: score.TimeSpent, Detail: &backend.Detail{Target: score.ID, Part: score.Details().Part},
	}
}
