package organiser

import (
	"cmp"
	"slices"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// These bound a report.
const (
	previewRows   = 20
	listedPerKind = 100
	listedLines   = 20
)

// ImportReport says what an import did, or would do.
type ImportReport struct {
	ID              string `json:"id"`
	Mode            Mode   `json:"mode"`
	HasChanges      bool   `json:"has_changes"`
	AlreadyImported bool   `json:"already_imported"` // the id is then that of the earlier import

	Imported   int `json:"imported"`   // rows that are new scores
	Undated    int `json:"undated"`    // among those
	Corrected  int `json:"corrected"`  // rows that change a score in place
	Duplicates int `json:"duplicates"` // the other rows, whose scores the round has
	// PossibleRepeats counts the imported rows that have no date, and equal a row of an earlier sheet.
	PossibleRepeats int `json:"possible_repeats"`

	Players        int                `json:"players"`
	NewDepartments []string           `json:"new_departments"`
	Preview        []PreviewRow       `json:"preview"`
	Counts         map[ChangeKind]int `json:"counts"`
	Changes        []PlayerChange     `json:"changes"` // the first of each kind
}

// PreviewRow shows how a row of a file was understood.
type PreviewRow struct {
	Line int `json:"line"`
	backend.Person
	Part      string          `json:"part,omitempty"`
	Score     backend.Decimal `json:"score"`
	TimeSpent backend.Decimal `json:"time_spent,omitzero"`
}

// ChangeKind is something that an import does to a player, or that the organiser should know of them.
type ChangeKind string

// The kinds of change.
const (
	NewPlayer   ChangeKind = "new"
	Changed     ChangeKind = "changed" // another score, time, name or group
	Attempted   ChangeKind = "attempt" // their scores change, but their entry stays
	Removed     ChangeKind = "removed"
	Merged      ChangeKind = "merged" // rows that could be meant for several people are taken as one
	NotOnRoster ChangeKind = "not_on_roster"
	StaysHidden ChangeKind = "hidden"
	StaysVoided ChangeKind = "voided" // rows whose scores were voided after an earlier import or export
	NotApplied  ChangeKind = "edited" // edits to a backup's rows, which only Replace applies
)

// PlayerChange is a player as an import leaves them.
type PlayerChange struct {
	Kind  ChangeKind `json:"kind"`
	Lines []int      `json:"lines"`
	Standing
	Was   *Standing `json:"was,omitempty"`
	Names []string  `json:"names,omitempty"` // as the rows of a merged player spell them
}

// Standing is a player with their entry, if they have one.
type Standing struct {
	backend.Person
	Score     *backend.Decimal `json:"score,omitempty"`
	TimeSpent backend.Decimal  `json:"time_spent,omitzero"`
}

func newReport(mode Mode) ImportReport {
	return ImportReport{Mode: cmp.Or(mode, Add), Preview: []PreviewRow{}, Counts: map[ChangeKind]int{}, Changes: []PlayerChange{}}
}

func previewOf(game *backend.Game, row *importRow) PreviewRow {
	person := row.score.Person()
	person.Name = shownName(person)
	return PreviewRow{
		Line: row.sheet.Line, Person: person, Part: row.score.Details().Part,
		Score: game.Points(row.score.Score), TimeSpent: backend.Seconds(row.score.TimeSpent),
	}
}

func (r *ImportReport) add(im *importer, c *comparison) {
	r.Imported += len(c.added)
	r.Corrected += c.corrected
	r.Duplicates += len(c.rows) - len(c.added) - c.corrected
	r.PossibleRepeats += c.possibleRepeats
	for _, row := range c.added {
		if !row.isDated() {
			r.Undated++
		}
	}
	r.list(StaysVoided, c, c.voidedRows)
	r.list(NotApplied, c, c.editedRows)
	if len(c.added) == 0 && len(c.facts) == 0 {
		return
	}
	kind := c.kind()
	r.list(kind, c, c.rows)
	if kind == NewPlayer && im.game.RosterAt != 0 && c.isStranger() {
		r.list(NotOnRoster, c, c.rows)
	}
	if c.before.Hidden && c.after.Hidden {
		r.list(StaysHidden, c, c.rows)
	}
	if im.isMerged(c) {
		r.list(Merged, c, c.rows)
	}
}

func (r *ImportReport) list(kind ChangeKind, c *comparison, rows []*importRow) {
	if len(rows) == 0 && kind != Removed {
		return
	}
	r.Counts[kind]++
	if r.Counts[kind] > listedPerKind {
		return
	}
	change := PlayerChange{Kind: kind, Lines: []int{}, Standing: c.standing(c.after)}
	if len(c.before.Entries) > 0 {
		change.Was = new(c.standing(c.before))
	}
	for _, row := range rows {
		if len(change.Lines) == listedLines || slices.Contains(change.Lines, row.sheet.Line) {
			continue
		}
		change.Lines = append(change.Lines, row.sheet.Line)
		if name := shownName(row.typed); kind == Merged && !slices.Contains(change.Names, name) {
			change.Names = append(change.Names, name)
		}
	}
	r.Changes = append(r.Changes, change)
}

func (c *comparison) kind() ChangeKind {
	before, after := c.before.Entry(calendar.Forever), c.after.Entry(calendar.Forever)
	switch {
	case before == nil && after == nil:
		return Attempted
	case before == nil:
		return NewPlayer
	case after == nil:
		return Removed
	case before.Score != after.Score, before.TimeSpent != after.TimeSpent, c.edited != nil, c.before.Groups != c.after.Groups:
		return Changed
	case c.before.Hidden != c.after.Hidden:
		return Changed
	default:
		return Attempted
	}
}

// standing names a player who has no entry as they were before, or else as their first row does.
func (c *comparison) standing(player *backend.Player) Standing {
	var standing Standing
	switch entry := player.Entry(calendar.Forever); {
	case entry != nil:
		standing = Standing{player.Person, new(c.game.Points(entry.Score)), backend.Seconds(entry.TimeSpent)}
	case len(c.history) > 0:
		standing.Person = c.present
	default:
		standing.Person = c.rows[0].score.Person()
	}
	if c.edited != nil && player == c.after {
		standing.Person = *c.edited
	}
	standing.Name = shownName(standing.Person)
	return standing
}

// isMerged reports whether the rows that are taken as one player could be meant for several.
func (im *importer) isMerged(c *comparison) bool {
	member := c.member
	lineOfPart := map[string]int{}
	for _, row := range c.rows {
		typed, part := row.typed, partKey(&row.score)
		earlier, isRepeated := lineOfPart[part]
		lineOfPart[part] = row.sheet.Line
		switch {
		case !ranking.SameName(typed.Name, c.rows[0].typed.Name):
			return true
		case row.sheet.UserID != "":
			if typed.UserID != c.userID && im.register.Member(typed.UserID) == nil {
				return true // the id is new, and goes to someone who was known by name
			}
		case isRepeated && earlier != row.sheet.Line && row.sheet.ID == "":
			return true
		case member == nil, typed.UserID != "", c.edited != nil:
		case !ranking.SameName(typed.Name, member.Name), typed.Department != "" && !ranking.SameName(typed.Department, member.Department):
			return true
		}
	}
	return false
}
