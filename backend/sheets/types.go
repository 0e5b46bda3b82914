package sheets

import (
	"iter"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Row is one row of an imported file.
type Row struct {
	ranking.Draft
	Line     int            // as an editor or a spreadsheet numbers it
	Problem  *backend.Error // why a cell could not be read; the row is then unusable
	Exported bool           // the sheet is headed like exported standings, so the score may be a total

	// Only Ladder's JSON export carries these.
	ID     string
	Voided bool
	Hidden bool
	Source backend.Source
}

// Export is one round of a game. Each sequence reads the log when it is ranged over.
type Export struct {
	Game      *backend.Game
	Round     int
	Standings iter.Seq2[ranking.Row, error]
	Attempts  iter.Seq2[ranking.Attempt, error]
}

// Invitation is a person on the roster, with the link that lets them enter scores.
type Invitation struct {
	backend.Person
	Link string `json:"link"`
}
