// Package sheets reads result sheets and rosters as people save them, and writes exports that open
// cleanly in a spreadsheet and read back unchanged. It turns cells into plain values; the rules of a
// game, such as ranges and name lengths, are the caller's to check.
package sheets

import (
	"bytes"
	"errors"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Row is one row of an imported file.
type Row struct {
	ranking.Draft
	Line     int            // as a spreadsheet numbers it; in JSON, as an editor does
	Problem  *backend.Error // why a cell could not be read; the row is then unusable
	Exported bool           // the sheet is headed like exported standings, so the score may be a total
	// IsStaffNumber says that UserID is from a column such as "employee id", beside one of names.
	IsStaffNumber bool
	// IsSplit says that this is one part of a row that has a column for each part.
	IsSplit bool

	Cells []string // of a roster's other columns

	// Only Ladder's JSON export carries these.
	ID     string
	Voided bool
	Hidden bool
	Source backend.Source
	// AllTimeOnly says that the score counts in no day, week or month. Its key is all_time_only.
	AllTimeOnly bool
}

// ReadScores reads a game's results from CSV, TSV, XLSX or JSON. A row that cannot be read is returned with
// its Problem. The error is for a file that cannot be, or for a choice that has to be made. It is a
// *backend.Error with the Reading so far.
func ReadScores(data []byte, rules backend.Rules, choices Choices) (*Results, error) {
	return read(data, &request{rules: rules, Choices: choices})
}

func read(data []byte, want *request) (*Results, error) {
	if err := want.parse(); err != nil {
		return nil, err
	}
	results := &Results{Reading: newReading(want)}
	err := results.readFile(data, want)
	if results.header != nil {
		results.Reading.setAside(results.header.doubts)
	}
	if failure, ok := errors.AsType[*backend.Error](err); ok {
		return nil, withReading(failure, results.Reading)
	}
	if err != nil {
		return nil, err
	}
	return results, nil
}

// readFile goes by content, since an upload has no name and extensions are often wrong.
func (r *Results) readFile(data []byte, want *request) error {
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		r.Reading.Format = XLSX
		return r.readWorkbook(data, want)
	case bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")):
		r.Reading.Format = XLSX
		return errOldWorkbook
	case isJSON(data):
		r.Reading.Format = JSON
		return r.readJSON(data, want)
	default:
		r.Reading.Format = CSV
		return r.readDelimited(data, want)
	}
}
