package live

import (
	"ladder/backend"
	"ladder/backend/boards"
)

// Format is the shape of a stream's messages. Watchers share a read of their board only if they have the
// same *Format.
type Format struct {
	Type string // of the message that carries a whole table
	Rows string // the name of its list of rows
	// Compare is as in boards.View.
	Compare backend.GroupKind
	// Fields returns what is shown beside the rows, the total, the freeze and the game. The names must be
	// the same for every table.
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
			fields = append(fields, NewField("first_day", table.Days.First), NewField("last_day", table.Days.Last))
		}
		return fields
	},
	Standing: func(standing *boards.Standing) any { return standing },
}

// Field is a member of a JSON object.
type Field struct{ name, json string }

// NewField encodes a member.
func NewField(name string, value any) Field { return Field{name, string(encode(value))} }
