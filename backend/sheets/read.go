// Package sheets reads result sheets and rosters as people save them, and writes exports that open
// cleanly in a spreadsheet and read back unchanged. It turns cells into plain values; the rules of a
// game, such as ranges and name lengths, are the caller's to check.
package sheets

import (
	"bytes"
	"cmp"
	"time"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Row is one row of an imported file.
type Row struct {
	ranking.Draft
	Line     int            // as an editor or a spreadsheet numbers it
	Problem  *backend.Error // why a cell could not be read; the row is then unusable
	Exported bool           // the sheet is headed like exported standings, so the score may be a total

	Cells []string // of a roster's other columns

	// Only Ladder's JSON export carries these.
	ID     string
	Voided bool
	Hidden bool
	Source backend.Source
}

// purpose says which columns a file must have, and which are read at all.
type purpose int

const (
	scores purpose = iota
	roster
)

// ReadScores reads results from CSV, TSV, XLSX or JSON. Times that name no zone are in zone.
// A row that cannot be read is returned with its Problem; the error is for a file that cannot be.
func ReadScores(data []byte, zone *time.Location) ([]Row, error) {
	return read(data, scores, cmp.Or(zone, time.UTC))
}

// Roster is a list of people.
type Roster struct {
	Rows    []Row
	Columns []string // the headers of their Cells
}

// ReadRoster reads a list of people: names, and their departments and user ids if the file has them.
func ReadRoster(data []byte) (Roster, error) {
	rows, err := read(data, roster, time.UTC)
	return Roster{Rows: rows}, err
}

func read(data []byte, want purpose, zone *time.Location) ([]Row, error) {
	found, err := readTable(data, want)
	if err != nil {
		return nil, err
	}
	if len(found.entries) == 0 {
		return nil, errNoRows
	}
	return found.convert(zone), nil
}

// readTable goes by content, since an upload has no name and extensions are often wrong.
func readTable(data []byte, want purpose) (*table, error) {
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return readWorkbook(data, want)
	case bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")):
		return nil, errOldWorkbook
	case isJSON(data):
		return readJSON(data, want)
	default:
		return readDelimited(data, want)
	}
}
