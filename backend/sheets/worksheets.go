package sheets

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"ladder/backend"
)

// readWorkbook reads the chosen worksheet, or else the one that has rows to import.
func (r *Results) readWorkbook(data []byte, want *request) (err error) {
	defer func() {
		if failure := recover(); failure != nil { // gosax trusts its input in places
			err = errDamaged.Because(fmt.Errorf("%v", failure))
		}
	}()
	b, err := openBook(data)
	if err != nil {
		return err
	}
	for _, sheet := range b.worksheets {
		r.Reading.Sheets = append(r.Reading.Sheets, sheet.name)
	}
	name := cmp.Or(want.Sheet, kahootResults(r.Reading.Sheets))
	if name == "" {
		return r.chooseWorksheet(b, want)
	}
	chosen := slices.IndexFunc(b.worksheets, func(sheet *worksheet) bool { return sheet.name == name })
	if chosen == absent {
		chosen = slices.IndexFunc(b.worksheets, func(sheet *worksheet) bool { return fold(sheet.name) == fold(name) })
	}
	if chosen == absent {
		return asking("sheet", errUnknownWorksheet.With(quoted(name), quotedList(r.Reading.Sheets)))
	}
	return r.readWorksheet(b.worksheets[chosen], want)
}

// kahootResults names the worksheet of results in Kahoot's report, whose others have the points for each question.
func kahootResults(names []string) string {
	const results = "Final Scores"
	isKahoots := func(name string) bool {
		return strings.HasPrefix(name, "Kahoot!") || strings.HasPrefix(name, "RawReportData")
	}
	if slices.Contains(names, results) && slices.ContainsFunc(names, isKahoots) {
		return results
	}
	return ""
}

func (r *Results) readWorksheet(sheet *worksheet, want *request) error {
	r.Reading.Sheet = sheet.name
	if err := r.readHeader(&sheet.table, want); err != nil {
		return err
	}
	return r.readRows(&sheet.table)
}

// outcome is what came of reading one worksheet.
type outcome struct {
	*Results
	err error
}

func (o outcome) hasRows() bool { return o.header.isComplete() && !errors.Is(o.err, errNoRows) }

// breaksBook reports a failure that no choice would get round.
func (o outcome) breaksBook() bool {
	failure, ok := errors.AsType[*backend.Error](o.err)
	return ok && (failure.Kind == backend.TooLarge || failure.Is(errDamaged) || failure.Is(errTooLong))
}

// isCloserThan ranks worksheets that have no rows to import, by how much their errors say.
func (o outcome) isCloserThan(other outcome) bool {
	if other.Results == nil || o.header.beats(other.header) {
		return true
	}
	return other.header == nil && errors.Is(other.err, errNoRows)
}

// chooseWorksheet reads every worksheet. If several have rows and they agree, it takes the one that says most.
func (r *Results) chooseWorksheet(b *book, want *request) error {
	var found, closest outcome
	for _, sheet := range b.worksheets {
		next := outcome{Results: &Results{Reading: r.Reading}}
		next.err = next.readWorksheet(sheet, want)
		switch {
		case next.breaksBook():
			*r = *next.Results
			return next.err
		case !next.hasRows():
			if next.isCloserThan(closest) {
				closest = next
			}
		case found.Results == nil:
			found = next
		case found.covers(next):
		case next.covers(found):
			found = next
		default:
			return asking("sheet", errTwoWorksheets.With(quoted(found.Reading.Sheet), quoted(sheet.name)))
		}
	}
	if found.Results == nil {
		found = closest
	}
	*r = *found.Results
	return found.err
}

// covers reports whether a worksheet has the same rows as another, in any order, and every field that the other has.
func (o outcome) covers(other outcome) bool {
	if o.err != nil || other.err != nil || o.Len() != other.Len() {
		return false
	}
	seed := maphash.MakeSeed()
	return o.digest(other.header, seed) == other.digest(other.header, seed)
}

// digest sums up the rows, by the fields that some header gives, and by a roster's other columns if it has any.
func (r *Results) digest(by *header, seed maphash.Seed) (sum uint64) {
	for i := range r.Len() {
		row := r.Row(i)
		values := [fieldCount]string{
			fieldName: strings.TrimSpace(row.Name), fieldUserID: row.UserID, fieldDepartment: row.Department, fieldTeam: row.Team,
			fieldPart: row.Part, fieldScore: row.Score, fieldTimeSpent: row.TimeSpent,
			fieldSubmittedAt: strconv.FormatInt(row.SubmittedAt.UnixMilli(), 10),
		}
		for f := range fieldCount {
			if f != fieldPart && !by.gives(f) {
				values[f] = ""
			}
		}
		if len(by.others) == 0 {
			row.Cells = nil
		}
		sum += maphash.Comparable(seed, strings.Join(append(values[:], row.Cells...), "\x00"))
	}
	return sum
}
