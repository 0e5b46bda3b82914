package sheets

import (
	"strings"
	"time"

	"ladder/backend"
)

// A span is a time spent that a sheet gives as a start and an end. They are two dates with times, as form
// tools write them, or two times of day, as at a race.

// proposeSpan finds the column that ends the time since the start. Without one, a start is of no use.
func (h *header) proposeSpan() {
	isChosen := h.has(fieldStartedAt)
	h.proposeFirst(fieldStartedAt, startWords, func(column int) bool { return strings.Contains(h.firstValue(column), ":") })
	if !h.has(fieldStartedAt) {
		return
	}
	if !h.heading(fieldSubmittedAt).fits(endWords) {
		h.proposeFirst(fieldTimeSpent, endWords, h.followsStart)
	}
	isEnd := func(f field) bool {
		return h.has(f) && h.followsStart(h.column[f]) && (isChosen || h.heading(f).fits(endWords))
	}
	switch {
	case h.want.scoresAreTimes() && isEnd(fieldScore):
		h.end = fieldScore
	case isEnd(fieldTimeSpent):
		h.end = fieldTimeSpent
	case h.has(fieldTimeSpent):
		h.column[fieldStartedAt] = absent
	case isChosen && !h.has(fieldSubmittedAt):
		h.end = fieldSubmittedAt
		h.ask(h.missing(fieldSubmittedAt))
	case isChosen, h.isOpen(fieldTimeSpent) && h.has(fieldSubmittedAt) && h.followsStart(h.column[fieldSubmittedAt]):
		h.end = fieldSubmittedAt
	default:
		h.column[fieldStartedAt] = absent
	}
	if !isChosen && h.has(fieldStartedAt) && h.mayBeMinutes(h.end) {
		h.askIfTimeOfDay(fieldStartedAt, h.end)
	}
}

// followsStart reports whether a column's first value is a moment of the same kind as the start, and could end it.
func (h *header) followsStart(column int) bool {
	start, end := h.firstValue(h.column[fieldStartedAt]), h.firstValue(column)
	if looksLikeDate(start) {
		return looksLikeDate(end) && strings.Contains(end, ":")
	}
	from, isStartTime := timeOfDayAlone(start)
	to, isEndTime := timeOfDayAlone(end)
	return isStartTime && isEndTime && from < to
}

// mayBeMinutes reports a "Finish time" such as 19:30, which is as likely a race's length as the time of day.
func (h *header) mayBeMinutes(f field) bool {
	value := h.firstValue(h.column[f])
	return h.heading(f).fits(timeSpentWords) && clockTime.MatchString(value) && strings.Count(value, ":") == 1
}

// spanField says what the time from the start to the end counts as.
func (h *header) spanField() field {
	isScore := h.end == fieldScore || h.want.scoresAreTimes() && !h.has(fieldScore) && len(h.parts) == 0
	if isScore {
		return fieldScore
	}
	return fieldTimeSpent
}

// endsAtTimeOfDay reports that a row's submitted_at only ends its span, and has no date to give.
func (c *converter) endsAtTimeOfDay(e *entry) bool {
	if c.header.end != fieldSubmittedAt || looksLikeDate(e.cells[fieldSubmittedAt]) {
		return false
	}
	_, isTime := timeOfDayAlone(optional(e.cells[fieldSubmittedAt]))
	return isTime
}

// span returns the seconds from a row's start to its end, or "" if it lacks either.
func (c *converter) span(e *entry) string {
	start, end := optional(e.cells[fieldStartedAt]), optional(e.cells[c.header.end])
	if start == "" || end == "" {
		return ""
	}
	from, isStartTime := timeOfDayAlone(start)
	to, isEndTime := timeOfDayAlone(end)
	length := to - from
	if !isStartTime || !isEndTime {
		length = c.instant(e, c.header.end).Sub(c.instant(e, fieldStartedAt))
	}
	if length < time.Millisecond {
		e.problem.add(rowProblem(errEndsEarly, quoted(e.cells[c.header.end]), quoted(e.cells[fieldStartedAt])))
		return ""
	}
	return backend.Seconds(length.Milliseconds()).String()
}
