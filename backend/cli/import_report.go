package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"ladder/backend"
	"ladder/backend/organiser"
	"ladder/backend/sheets"
)

// These keep a report to about a screen.
const (
	shownPerKind = 10
	shownCell    = 30 // characters
)

type importReport struct {
	sheets.Reading
	ID              string                       `json:"id"`
	HasChanges      bool                         `json:"has_changes"`
	AlreadyImported bool                         `json:"already_imported"`
	Imported        int                          `json:"imported"`
	Corrected       int                          `json:"corrected"`
	Duplicates      int                          `json:"duplicates"`
	PossibleRepeats int                          `json:"possible_repeats"`
	Players         int                          `json:"players"`
	NewDepartments  []string                     `json:"new_departments"`
	Counts          map[organiser.ChangeKind]int `json:"counts"`
	Changes         []playerChange               `json:"changes"`
}

type playerChange struct {
	Kind  organiser.ChangeKind `json:"kind"`
	Lines []int                `json:"lines"`
	standing
	Was *standing `json:"was"`
}

type standing struct {
	backend.Person
	Score     json.Number `json:"score"`
	TimeSpent json.Number `json:"time_spent"`
}

var changeTitles = []struct {
	kind  organiser.ChangeKind
	title string
}{
	{organiser.NewPlayer, "New players"},
	{organiser.Changed, "Changed"},
	{organiser.Removed, "Taken off the table"},
	{organiser.Attempted, "Other attempts, but the same result"},
	{organiser.Merged, "Taken as one person"},
	{organiser.NotOnRoster, "Not on the roster"},
	{organiser.StaysHidden, "Hidden, and staying so"},
	{organiser.StaysVoided, "Voided since an earlier import, and staying so"},
	{organiser.NotApplied, "Edited, which only --mode replace applies"},
}

func (r importReport) print(w io.Writer, dryRun bool) {
	verb := "Imported"
	if dryRun {
		verb = "Would import"
	}
	fmt.Fprintf(w, "%s: %d. Already there: %d. Players in the file: %d.\n", verb, r.Imported, r.Duplicates, r.Players)
	if r.PossibleRepeats > 0 {
		fmt.Fprintf(w, "Rows that equal one of an earlier sheet, and count again as they have no date: %d.\n", r.PossibleRepeats)
	}
	if len(r.NewDepartments) > 0 {
		fmt.Fprintf(w, "New departments: %s\n", strings.Join(r.NewDepartments, ", "))
	}
	if r.Corrected > 0 {
		fmt.Fprintf(w, "Rows that correct a score: %d.\n", r.Corrected)
	}
	printReading(w, r.Reading, dryRun)
	for _, each := range changeTitles {
		r.printChanges(w, each.kind, each.title)
	}
	if r.AlreadyImported {
		fmt.Fprintln(w, "This file has been imported already.")
	}
	if r.AlreadyImported || r.HasChanges && !dryRun {
		fmt.Fprintf(w, "To take it back: ladder import --undo %s\n", r.ID)
	}
}

func (r importReport) printChanges(w io.Writer, kind organiser.ChangeKind, title string) {
	count := r.Counts[kind]
	if count == 0 {
		return
	}
	fmt.Fprintf(w, "%s: %d\n", title, count)
	changes := slices.DeleteFunc(slices.Clone(r.Changes), func(change playerChange) bool { return change.Kind != kind })
	for _, change := range changes[:min(len(changes), shownPerKind)] {
		text := change.standing.String()
		if change.Was != nil && change.Was.String() != text {
			text = change.Was.String() + " -> " + text
		}
		if len(change.Lines) > 0 {
			text = "line " + strings.Trim(fmt.Sprint(change.Lines), "[]") + ": " + text
		}
		fmt.Fprintf(w, "  %s\n", text)
	}
	if count > shownPerKind {
		fmt.Fprintf(w, "  and %d more\n", count-shownPerKind)
	}
}

func (s standing) String() string {
	words := []string{s.Name, s.Department, s.Team, string(s.Score)}
	if s.TimeSpent != "" {
		words = append(words, string(s.TimeSpent)+" s")
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), ", ")
}

// printReading shows how a file was read, in the words of the flags that change it.
func printReading(w io.Writer, reading sheets.Reading, withRows bool) {
	fmt.Fprintf(w, "Read as %s with", reading.Format)
	for _, choice := range [][2]string{
		{"sheet", reading.Sheet}, {"encoding", reading.Encoding}, {"header-row", strings.TrimPrefix(fmt.Sprint(reading.HeaderRow), "0")},
		{"dates", reading.Dates}, {"timezone", reading.Timezone},
	} {
		if choice[1] != "" {
			fmt.Fprintf(w, " --%s %q", choice[0], choice[1])
		}
	}
	fmt.Fprintln(w)
	for _, column := range reading.Columns {
		fmt.Fprintf(w, "  --column %q\n", column.Field+":"+column.Header)
	}
	if len(reading.Sheets) > 1 {
		fmt.Fprintf(w, "Worksheets: %s\n", printable(reading.Sheets, ", "))
	}
	if len(reading.Ignored) > 0 {
		fmt.Fprintf(w, "Ignored columns: %s\n", printable(reading.Ignored, ", "))
	}
	for _, row := range reading.LeftOut {
		fmt.Fprintf(w, "Left out, line %d: %s\n", row.Line, printable([]string{row.Text}, ""))
	}
	if withRows && len(reading.FirstRows) > 0 {
		fmt.Fprintf(w, "First rows:\n     %s\n", printable(reading.Headers, " | "))
		for _, row := range reading.FirstRows {
			fmt.Fprintf(w, "%4d %s\n", row.Line, printable(row.Cells, " | "))
		}
	}
}

// printable joins some cells, each cut short and without the control characters that a terminal would obey.
func printable(cells []string, separator string) string {
	shown := make([]string, len(cells))
	for i, cell := range cells {
		characters := slices.DeleteFunc([]rune(cell), unicode.IsControl)
		if len(characters) > shownCell {
			characters = append(characters[:shownCell], '…')
		}
		shown[i] = string(characters)
	}
	return strings.Join(shown, separator)
}
