package sheets

import (
	"slices"
	"time"

	"ladder/backend"
)

// Results is the scores in a file. It keeps a compact copy of them, and nothing of the file itself.
// It is safe for concurrent use.
type Results struct {
	Reading Reading

	header   *header
	exported bool // see Row.Exported
	rows     packed
	causes   []*backend.Error // of the rows' problems, each once
	scratch  []byte
}

// Len counts the scores.
func (r *Results) Len() int { return r.rows.len() }

// Has reports whether the file says anything about a field, such as "team", so that a blank cell means none.
func (r *Results) Has(name string) bool {
	for f := range fieldCount {
		if f.String() == name && r.header.gives(f) {
			return true
		}
	}
	return false
}

// problem is what is wrong with a row. It is put into words only when the row is asked for, because
// every row of a large file may have one.
type problem struct {
	cause *backend.Error // from the catalogue; nil for no problem
	field string         // that is blamed, if one is
	args  []string
}

func rowProblem(cause *backend.Error, args ...string) problem {
	return problem{cause: cause, args: args}
}

func cellProblem(cause *backend.Error, field, cell string, more ...string) problem {
	return problem{cause: cause, field: field, args: append([]string{quoted(cell)}, more...)}
}

func (p *problem) exists() bool { return p.cause != nil }

// add keeps the first problem that is found.
func (p *problem) add(other problem) {
	if !p.exists() {
		*p = other
	}
}

func (p *problem) at(line int) *backend.Error {
	args := make([]any, len(p.args))
	for i, arg := range p.args {
		args[i] = arg
	}
	if p.field == "" {
		return p.cause.With(args...).At(line)
	}
	return p.cause.On(p.field, args...).At(line)
}

// flags and texts list the fields of a row that are packed in those forms.
func (row *Row) flags() [4]*bool {
	return [...]*bool{&row.IsSplit, &row.Voided, &row.Hidden, &row.AllTimeOnly}
}

func (row *Row) texts() [10]*string {
	return [...]*string{
		&row.Name, &row.UserID, &row.Department, &row.Team, &row.Part, &row.Score, &row.TimeSpent,
		&row.ID, &row.Metadata, (*string)(&row.Source),
	}
}

// zeroTime is what packed times count from, so that a row with none takes little room.
var zeroTime = time.Time{}.Unix()

// add packs a row. Row reads it back in the same order.
func (r *Results) add(row *Row, wrong problem) error {
	bits := 0
	for bit, flag := range row.flags() {
		if *flag {
			bits |= 1 << bit
		}
	}
	item := appendNumber(r.scratch[:0], bits)
	item = appendNumber(item, row.Line)
	for _, text := range row.texts() {
		item = appendText(item, *text)
	}
	item = appendList(item, row.Cells)
	item = appendNumber(item, int(row.SubmittedAt.Unix()-zeroTime))
	item = appendNumber(item, row.SubmittedAt.Nanosecond())
	if wrong.exists() {
		if !slices.Contains(r.causes, wrong.cause) {
			r.causes = append(r.causes, wrong.cause)
		}
		item = appendNumber(item, slices.Index(r.causes, wrong.cause))
		item = appendText(item, wrong.field)
		item = appendList(item, wrong.args)
	}
	r.scratch = item

	if limit := r.header.want.maxRows(); r.Len() == limit {
		return errTooLong.With(limit)
	}
	if r.rows.size+len(item) > maxTextMB<<20 {
		return errTooMuchText.With(maxTextMB)
	}
	r.rows.add(item)
	return nil
}

// Row returns one score, counting from 0 in the order of the file. Its strings are a copy.
func (r *Results) Row(i int) Row {
	item := unpack(r.rows.at(i))
	bits := item.number()
	row := Row{Line: item.number(), Exported: r.exported, IsStaffNumber: r.header.hasStaffNumbers}
	for bit, flag := range row.flags() {
		*flag = bits&(1<<bit) != 0
	}
	for _, text := range row.texts() {
		*text = item.text()
	}
	row.Cells = item.list()
	row.SubmittedAt = time.Unix(zeroTime+int64(item.number()), int64(item.number())).UTC()
	if item.hasMore() {
		wrong := problem{cause: r.causes[item.number()], field: item.text(), args: item.list()}
		row.Problem = wrong.at(row.Line)
	}
	return row
}
