package backend

import (
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"ladder/backend/calendar"
)

// Result says that a table is final: a period's, or with calendar.Forever a round's. Its JSON form is a stored format.
type Result struct {
	Round    int             `json:"round"`
	Period   calendar.Period `json:"period"`
	Revision int             `json:"revision"` // from 1, and one more for each later change
	Digest   string          `json:"digest"`   // see ranking.Digest
}

// ResultID returns the id that all the results of one table have, so that the log finds them by it.
func (g *Game) ResultID(round int, period calendar.Period) string {
	return g.RepeatableID("result", strconv.Itoa(round), string(period))
}

// Finality says whether a board will stay as it is.
type Finality struct {
	Final bool `json:"final"`
	// Revision is that of the board's last Result. It is 0 while the board is not final, and for a period that never had a row.
	Revision int `json:"revision"`
}

// EventType says what an Event tells of.
type EventType string

// The types of event.
const (
	PeriodFinal    EventType = "period.final"
	RoundFinal     EventType = "round.final"
	ResultsRevised EventType = "results.revised"
)

// EventTypes lists every type of event.
var EventTypes = []EventType{PeriodFinal, RoundFinal, ResultsRevised}

// Event tells a game's server of one or more results. Its JSON form is a stored format.
type Event struct {
	ID     string    `json:"id"` // also that of its record
	Type   EventType `json:"type"`
	At     time.Time `json:"at"`
	GameID string    `json:"game_id"`
	Round  int       `json:"round"`
	TableRevision
	Total   int             `json:"total"`
	Entries json.RawMessage `json:"entries"` // the first rows of the table
	// Periods is set, in place of one table, if an import has changed several.
	Periods []TableRevision `json:"periods,omitempty"`
}

// Forget takes a player's row out of the event.
func (e *Event) Forget(userID string) error {
	var rows []json.RawMessage
	err := json.Unmarshal(e.Entries, &rows)
	if err != nil {
		return err
	}
	rows = slices.DeleteFunc(rows, func(row json.RawMessage) bool {
		var person Person
		return json.Unmarshal(row, &person) == nil && person.UserID == userID
	})
	e.Entries, err = json.Marshal(rows)
	return err
}

// TableRevision names one state of a table in a round. The round's own has no dimension and no period.
type TableRevision struct {
	Dimension calendar.Dimension `json:"dimension,omitempty"`
	Period    string             `json:"period,omitempty"`
	Revision  int                `json:"revision"`
}
