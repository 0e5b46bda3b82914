package sheets

import (
	"slices"
	"strings"
	"time"

	"ladder/backend"
	"ladder/backend/lib/packed"
)

// Results is the scores in a file. It keeps a compact copy of them, and nothing of the file itself.
// It is safe for concurrent use.
type Results struct {
	Reading Reading

	header   *header
	exported bool // see Row.Exported
	rows     packed.List
	causes   []*backend.Error // of the rows' problems, each once
	scratch  []byte
}

// Len counts the scores.
func (r *Results) Len() int { return r.rows.Len() }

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
func (row *Row) flags() []*bool {
	return []*bool{&row.IsSplit, &row.Voided, &row.Hidden, &row.AllTimeOnly}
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
	item := packed.AppendFlags(r.scratch[:0], row.flags()...)
	item = packed.AppendNumber(item, row.Line)
	for _, text := range row.texts() {
		item = packed.AppendText(item, *text)
	}
	item = packed.AppendTexts(item, row.Cells)
	item = packed.AppendNumber(item, row.SubmittedAt.Unix()-zeroTime)
	item = packed.AppendNumber(item, row.SubmittedAt.Nanosecond())
	if wrong.exists() {
		if !slices.Contains(r.causes, wrong.cause) {
			r.causes = append(r.causes, wrong.cause)
		}
		item = packed.AppendNumber(item, slices.Index(r.causes, wrong.cause))
		item = packed.AppendText(item, wrong.field)
		item = packed.AppendTexts(item, wrong.args)
	}
	r.scratch = item

	if limit := r.header.want.maxRows(); r.Len() == limit {
		return errTooLong.With(limit)
	}
	if r.rows.Size()+len(item) > maxTextMB<<20 {
		return errTooMuchText.With(maxTextMB)
	}
	r.rows.Add(item)
	return nil
}

// Row returns one score, counting from 0 in the order of the file. Its strings are a copy.
func (r *Results) Row(i int) Row {
	item := packed.Reader(strings.Clone(r.rows.At(i)))
	row := Row{Exported: r.exported, IsStaffNumber: r.header.hasStaffNumbers}
	item.Flags(row.flags()...)
	row.Line = int(item.Number())
	for _, text := range row.texts() {
		*text = item.Text()
	}
	row.Cells = item.Texts()
	row.SubmittedAt = time.Unix(zeroTime+item.Number(), item.Number()).UTC()
	if item != "" {
		wrong := problem{cause: r.causes[item.Number()], field: item.Text(), args: item.Texts()}
		row.Problem = wrong.at(row.Line)
	}
	return row
}
