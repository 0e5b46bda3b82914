package live

import (
	"context"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/calendar"
)

// Subscription says what a stream carries.
type Subscription struct {
	GameID    string
	Dimension calendar.Dimension // the zero Dimension is all time
	Group     backend.Group      // whose members the table lists; the zero Group is everyone
	// Format is nil for the one that suits any game.
	Format *Format
	// Top is the length of the table. With 0 the stream carries only the player's standing.
	Top int
	// UserID is whose standing is carried, if it is set.
	UserID string
	// Permit fails if the subscriber may not read the game as it is now. nil lets anyone.
	Permit func(context.Context) error `json:"-"`

	// Deltas allows a table to be sent as its difference from the last one.
	Deltas bool
	// Changes adds a message for every change to the game, and a heartbeat that a browser shows to its page.
	Changes bool
	// LastEventID names the table that the client has already.
	LastEventID string
}

// WholeTables starts the id lines of a stream that has not asked for deltas. A browser that reconnects
// sends the last id back by itself, and that must not be taken for a request for deltas.
const WholeTables = "whole."

// Format is the shape of a stream's messages. Subscribers share a read of their board only if they have the
// same *Format.
type Format struct {
	Type string // of the message that carries a whole table
	Rows string // the name of its list of rows
	// Compare is as in boards.View.
	Compare backend.GroupKind
	// Fields returns what is shown beside the rows, the total, the freeze and the game. The names must be
	// the same for every table of a board, since a delta compares the fields by position.
	Fields   func(boards.Table) []Field
	Standing func(*boards.Standing) any
	// Resumable gives the tables ids, and so allows deltas, if the hub does.
	Resumable bool
}

// defaultFormat suits any board of any game.
var defaultFormat = &Format{
	Type: "snapshot", Rows: "entries", Resumable: true,
	Fields: func(table boards.Table) []Field {
		fields := []Field{NewField("dimension", table.Dimension), NewField("period", table.Period), NewField("resets_at", table.ResetsAt)}
		if table.Days.First != "" {
			fields = append(fields, NewField("first_day", table.Days.First), NewField("last_day", table.Days.Last),
				NewField("starts_at", table.StartsAt), NewField("previous_period", table.Previous))
		}
		return fields
	},
	Standing: func(standing *boards.Standing) any { return standing },
}

// Field is a member of a JSON object.
type Field struct{ name, json string }

// NewField encodes a member.
func NewField(name string, value any) Field { return Field{name, string(encode(value))} }
