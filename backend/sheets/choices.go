package sheets

import (
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"ladder/backend"
	"ladder/backend/calendar/zones"
	"ladder/backend/ranking"
)

// Choices is what a caller says about how to read a file. Ladder proposes whatever is left out.
type Choices struct {
	Sheet     string
	Encoding  string // a WHATWG label
	HeaderRow int
	Columns   []string // each FIELD:HEADER
	Dates     string   // dmy or mdy
	Timezone  string
}

// The orders of a date that ends in its year.
const (
	dayFirst   = "dmy"
	monthFirst = "mdy"
)

// partChoice is the FIELD of a column that holds the score of one part.
const partChoice = "part"

// request is what a file is read for, and how.
type request struct {
	Choices
	isRoster bool
	rules    backend.Rules // of the game that the file is for

	encoding encoding.Encoding   // nil if none is chosen
	zone     *time.Location      // the chosen one, or else the game's
	headers  map[string][]string // by FIELD; empty for a field that is to be ignored
	parts    map[string]string   // those on the game's list, by the form in which names are compared
}

// parse checks the choices, as far as that can be done without the file.
func (r *request) parse() error {
	r.parts = map[string]string{}
	if !r.isRoster {
		for _, name := range r.rules.Parts.Names {
			r.parts[ranking.Comparable(name)] = name
		}
	}
	r.zone = r.rules.Zone()
	if r.Timezone != "" {
		zone, ok := zones.Find(r.Timezone)
		if !ok {
			return asking("timezone", errUnknownZone.With(quoted(r.Timezone)))
		}
		r.zone = zone
	}
	if r.Encoding != "" {
		chosen, err := htmlindex.Get(r.Encoding)
		if err != nil {
			return asking("encoding", errUnknownEncoding.With(quoted(r.Encoding)).Because(err))
		}
		r.encoding = chosen
	}
	if r.Dates != "" && r.Dates != dayFirst && r.Dates != monthFirst {
		return asking("dates", errUnknownOrder.With(quoted(r.Dates)))
	}
	if r.HeaderRow < 0 {
		return asking("header_row", errNoSuchRow.With(r.HeaderRow))
	}
	r.headers = map[string][]string{}
	for _, choice := range r.Columns {
		if err := r.parseColumn(choice); err != nil {
			return asking("column", err)
		}
	}
	return nil
}

func (r *request) parseColumn(choice string) *backend.Error {
	name, header, hasColon := strings.Cut(choice, ":")
	if !hasColon || !slices.Contains(r.fieldChoices(), name) {
		return errUnknownField.With(quoted(choice), backend.List(r.fieldChoices()...))
	}
	headers := r.headers[name]
	if !isBlank(header) && !slices.Contains(headers, header) {
		headers = append(headers, header)
	}
	r.headers[name] = headers

	switch {
	case name == partChoice && len(headers) > 0 && r.rules.ScoreType != backend.Cumulative:
		return errNoParts.With(quoted(choice))
	case len(r.headers[partChoice]) > 0 && len(r.headers[fieldPart.choice()]) > 0:
		return errPartsTwice
	case name == partChoice, name == fieldName.choice() && len(headers) == 2:
		return nil
	case len(headers) > 1:
		return errChosenTwice.On(name, quoted(headers[len(headers)-2]), quoted(header))
	default:
		return nil
	}
}

func (r *request) fieldChoices() []string {
	who := []string{"name", "user_id", "department", "team"}
	if r.isRoster {
		return who
	}
	return append(who, partChoice, "part_name", "score", "time_spent", "submitted_at", "started_at")
}

// chose reports whether the caller has settled a field, with a column or with none.
func (r *request) chose(f field) bool {
	_, isChosen := r.headers[f.choice()]
	return isChosen
}

// unchosen returns the request without its choices of a header and columns.
func (r *request) unchosen() *request {
	plain := *r
	plain.HeaderRow, plain.headers = 0, nil
	return &plain
}

func (r *request) maxRows() int {
	if r.isRoster {
		return maxRosterRows
	}
	return maxRows
}

func (r *request) scoresAreTimes() bool { return r.rules.Format == backend.AsTime }
