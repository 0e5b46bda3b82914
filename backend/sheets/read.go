// Package sheets reads result sheets and rosters as people save them, and writes exports that open
// cleanly in a spreadsheet and read back unchanged. It turns cells into plain values; the rules of a
// game, such as ranges and name lengths, are the caller's to check.
package sheets

import (
	"bytes"
	"time"
)

// purpose says which columns a file must have, and which are read at all.
type purpose int

const (
	scores purpose = iota
	roster
)

// ReadScores reads results from CSV, TSV, XLSX or JSON. Times that name no zone are in zone.
// A row that cannot be read is returned with its Problem; the error is for a file that cannot be.
func ReadScores(data []byte, zone *time.Location) ([]Row, error) {
	return read(data, scores, orUTC(zone))
}

// ReadRoster reads a list of people: names, and their departments and user ids if the file has them.
func ReadRoster(data []byte) ([]Row, error) {
	return read(data, roster, time.UTC)
}

func read(data []byte, want purpose, zone *time.Location) ([]Row, error) {
	found, err := readerFor(data)(data, want)
	if err != nil {
		return nil, err
	}
	if len(found.entries) == 0 {
		return nil, errNoRows
	}
	return found.convert(zone), nil
}

// readerFor goes by content, since an upload has no name and extensions are often wrong.
func readerFor(data []byte) func([]byte, purpose) (*table, error) {
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return readWorkbook
	case bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")):
		return func([]byte, purpose) (*table, error) { return nil, errOldWorkbook }
	case isJSON(data):
		return readJSON
	default:
		return readDelimited
	}
}

func orUTC(zone *time.Location) *time.Location {
	if zone == nil {
		return time.UTC
	}
	return zone
}
