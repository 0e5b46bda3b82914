package sheets

import (
	"slices"
	"strings"
	"unicode"

	"ladder/backend"
)

// parseHeader gives each field the column that the caller chose, or else proposes one.
func parseHeader(row record, sample []record, want *request) *header {
	h := newHeader(row, sample, want)
	h.assignChosen()
	if want.isRoster {
		h.propose(fieldLink, linkWords)
	} else {
		h.proposePartColumns()
	}
	h.proposeWho()
	h.proposeGroups()
	if want.isRoster {
		h.keepOtherColumns()
	} else {
		h.proposeResult()
		h.checkPartColumns()
	}
	return h
}

// best returns the free columns that fit some words best, of those that pass every test.
func (h *header) best(w *words, tests ...func(column int) bool) (columns []int, how fit) {
	how = unfit
	for i := range h.headings {
		next := h.headings[i].fit(w)
		if next == unfit || next > how || h.isTaken(i) {
			continue
		}
		if slices.ContainsFunc(tests, func(passes func(int) bool) bool { return !passes(i) }) {
			continue
		}
		if next < how {
			columns, how = nil, next
		}
		columns = append(columns, i)
	}
	return columns, how
}

func (h *header) isOpen(f field) bool { return !h.has(f) && !h.want.chose(f) }

// proposeFirst gives a field that is still open the first of the best columns, and returns them all.
func (h *header) proposeFirst(f field, w *words, tests ...func(column int) bool) []int {
	if !h.isOpen(f) {
		return nil
	}
	columns, _ := h.best(w, tests...)
	if len(columns) > 0 {
		h.column[f] = columns[0]
	}
	return columns
}

// propose asks if two columns fit equally well, except in a roster's download, which has its own columns first.
func (h *header) propose(f field, w *words, tests ...func(column int) bool) {
	columns := h.proposeFirst(f, w, tests...)
	if len(columns) > 1 && !h.isRosterDownload() {
		h.askWhich(f.String(), f.choice(), columns[0], columns[1])
	}
}

func (h *header) askWhich(field, choice string, first, second int) {
	h.doubts = append(h.doubts, Column{choice, h.names[first]}, Column{choice, h.names[second]})
	h.ask(errTwoColumns.On(field, quoted(h.names[first]), quoted(h.names[second]), choice).At(h.line))
}

// isRosterDownload reports whether the links are where Ladder writes them, which is after the department.
func (h *header) isRosterDownload() bool {
	link := h.column[fieldLink]
	return link > 0 && h.headings[link-1].is(labels[fieldDepartment].English, labels[fieldDepartment].Chinese)
}

func (h *header) proposeWho() {
	h.propose(fieldUserID, userIDWords)
	h.proposeName()
	_, department := h.best(departmentWords)
	_, staffNumber := h.best(staffNumberWords)
	switch {
	case h.has(fieldUserID), h.heading(fieldName).fits(teamWords):
	case h.has(fieldName):
		h.proposeFirst(fieldUserID, staffNumberWords)
	case department == sure && staffNumber != unfit:
		h.propose(fieldUserID, staffNumberWords) // a team column is then these people's team, and not their name
	default:
		h.propose(fieldName, teamWords)
		if !h.has(fieldName) {
			h.propose(fieldUserID, staffNumberWords)
		}
	}
	h.hasStaffNumbers = h.has(fieldName) && h.heading(fieldUserID).fits(staffNumberWords)
}

func (h *header) isFilled(column int) bool { return h.firstValue(column) != "" }

func (h *header) holdsWords(column int) bool {
	return strings.ContainsFunc(h.firstValue(column), unicode.IsLetter)
}

// proposeName passes over an empty column for one that has names. Microsoft Forms leaves its own Name empty
// when nobody signs in, and the names are then the answers to a question.
func (h *header) proposeName() {
	if h.isOpen(fieldName) && !h.isRosterDownload() {
		h.proposeFilledName()
	}
	h.propose(fieldName, nameWords)
	h.propose(fieldName, accountWords)
	h.propose(fieldName, givenNameWords, h.isSurelyName)
}

// isSurelyName rules out a "First" or "Last" that is not one of a pair.
func (h *header) isSurelyName(column int) bool { return !h.headings[column].is("first", "last") }

func (h *header) proposeFilledName() {
	whole, how := h.best(nameWords, h.isFilled)
	given, _ := h.best(givenNameWords, h.holdsWords)
	family, _ := h.best(familyNameWords, h.holdsWords)
	switch {
	case len(given) > 0 && len(family) > 0 && how > likely:
		h.join(given[0], family[0])
	case len(given) == 0 && len(family) > 0 && len(whole) == 1 && h.isHalfOfName(whole[0], family[0]):
		h.join(whole[0], family[0])
	case len(given) > 0 && len(family) == 0 && len(whole) == 1 && h.isHalfOfName(whole[0], given[0]):
		h.join(given[0], whole[0])
	default:
		h.propose(fieldName, nameWords, h.isFilled)
	}
}

// isHalfOfName tells "Name, Surname" with Tessa and Orwin from the same header with Tessa Orwin and Orwin.
func (h *header) isHalfOfName(column, otherHalf int) bool {
	if !h.isSurelyName(otherHalf) || h.headings[otherHalf].fit(givenNameWords) == asked {
		return false
	}
	key := h.headings[column].subject
	if key != "name" && key != "名字" {
		return false
	}
	pairs, repeats := 0, 0
	for _, row := range h.sample {
		name, half := fold(row.cell(column)), fold(row.cell(otherHalf))
		if name == "" || half == "" {
			continue
		}
		pairs++
		if name != half && strings.Contains(name, half) {
			repeats++
		}
	}
	return repeats*2 <= pairs
}

// join puts the family name last, or first where the header is Chinese.
func (h *header) join(given, family int) {
	h.column[fieldName], h.column[fieldOtherName] = given, family
	if strings.ContainsFunc(h.names[family], isHan) {
		h.column[fieldName], h.column[fieldOtherName] = family, given
	}
}

// proposeGroups takes a lone team column for the department where players go by name. It tells namesakes
// apart there, so reading it in another way would change who the rows of an existing sheet are about.
func (h *header) proposeGroups() {
	h.propose(fieldDepartment, departmentWords, h.mayBeDepartment)
	if h.want.rules.IdentifyBy == backend.ByName {
		h.propose(fieldDepartment, teamAsDepartmentWords)
	}
	h.proposeFirst(fieldTeam, teamWords)
}

// mayBeDepartment rules out a race's "Division" column, which has each runner's place in it, as 12 or 12/340.
// Other groups, such as a class, are often numbered.
func (h *header) mayBeDepartment(column int) bool {
	if h.want.isRoster || h.headings[column].subject != "division" || !h.isFilled(column) {
		return true
	}
	return slices.ContainsFunc(h.sample, func(row record) bool {
		cell := row.cell(column)
		return optional(cell) != "" && !isScore(cell)
	})
}

func (h *header) proposeResult() {
	rules := h.want.rules
	if rules.ScoreType == backend.Cumulative && len(h.parts) == 0 {
		h.propose(fieldPart, partWords)
		if rules.Parts.Days {
			h.propose(fieldPart, dayWords)
		}
		if rules.Parts.IsSet() {
			h.propose(fieldPart, roundWords)
		}
	}
	h.propose(fieldScore, scoreWords, h.mayBeScore)
	if !h.has(fieldStartedAt) {
		h.propose(fieldTimeSpent, timeSpentWords, h.mayBeTimeSpent)
	}
	h.propose(fieldSubmittedAt, submittedWords, h.mayBeSubmitted)
	h.proposeFirst(fieldSubmittedAt, endWords, h.holdsDates)
	h.proposeFirst(fieldSubmittedAt, timeSpentWords, h.holdsDates) // headed just "time"
	h.proposeSpan()

	if h.want.chose(fieldTimeSpent) {
		return
	}
	if h.want.scoresAreTimes() && !h.want.chose(fieldScore) {
		h.proposeTimeAsScore()
	}
	if h.heading(fieldSubmittedAt).is("date", "日期") && h.heading(fieldTimeSpent).is("time", "时间") {
		h.askIfTimeOfDay(fieldSubmittedAt, fieldTimeSpent)
	}
}

// proposeTimeAsScore is for a game of times. It asks about a time beside a column such as "Points", which would
// be read as seconds, but not beside the header that an export has.
func (h *header) proposeTimeAsScore() {
	isHeadedScore := h.heading(fieldScore).is(labels[fieldScore].English, labels[fieldScore].Chinese)
	switch {
	case !h.has(fieldScore):
		h.column[fieldScore], h.column[fieldTimeSpent] = h.column[fieldTimeSpent], absent
		if h.end == fieldTimeSpent {
			h.end = fieldScore
		}
	case h.has(fieldTimeSpent) && !isHeadedScore:
		h.askWhich(fieldScore.String(), fieldScore.choice(), h.column[fieldScore], h.column[fieldTimeSpent])
	}
}

func (h *header) askIfTimeOfDay(beside, clock field) {
	first, second := h.names[h.column[beside]], h.names[h.column[clock]]
	h.doubts = append(h.doubts, Column{beside.choice(), first}, Column{clock.choice(), second})
	h.ask(errTimeOfDay.With(quoted(first), quoted(second)).At(h.line))
}

func (h *header) holdsDates(column int) bool { return looksLikeDate(h.firstValue(column)) }

// mayBeScore leaves the score to the times in a game of times, rather than to such as "Age grade score".
func (h *header) mayBeScore(column int) bool {
	return !h.want.scoresAreTimes() || h.headings[column].fit(scoreWords) != loose
}

func (h *header) mayBeTimeSpent(column int) bool {
	return h.headings[column].fit(timeSpentWords) == sure || !h.holdsDates(column)
}

func (h *header) mayBeSubmitted(column int) bool {
	return h.headings[column].fit(submittedWords) <= likely || h.holdsDates(column)
}
