// Package sheets reads result sheets and rosters as people save them, and writes exports that open
// cleanly in a spreadsheet and read back unchanged. It turns cells into plain values; the rules of a
// game, such as ranges and name lengths, are the caller's to check.
package sheets

import (
	"bytes"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Row is one row of an imported file.
type Row struct {
	ranking.Draft
	Line     int            // as an editor or a spreadsheet numbers it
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

// purpose says which columns a file must have, and which are read at all.
type purpose struct {
	isRoster bool
	rules    backend.Rules     // of the game that the file is for
	parts    map[string]string // those on the game's list, by the form in which names are compared
}

func (p purpose) fields() []field {
	if p.isRoster {
		return []field{fieldName, fieldUserID, fieldDepartment, fieldTeam, fieldLink}
	}
	return []field{fieldName, fieldUserID, fieldDepartment, fieldTeam, fieldPart, fieldScore, fieldTimeSpent, fieldSubmittedAt}
}

// ReadScores reads a game's results from CSV, TSV, XLSX or JSON. Times that name no zone are in the game's.
// A row that cannot be read is returned with its Problem; the error is for a file that cannot be.
func ReadScores(data []byte, rules backend.Rules, _ Choices) (*Results, error) {
	want := purpose{rules: rules, parts: map[string]string{}}
	for _, name := range rules.Parts.Names {
		want.parts[ranking.Comparable(name)] = name
	}
	found, err := readTable(data, want)
	if err != nil {
		return nil, err
	}
	rows, err := found.convert()
	results := &Results{rows: rows, header: found.header}
	if found.dialect == exact {
		results.Reading.Format = JSON
	}
	return results, err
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
