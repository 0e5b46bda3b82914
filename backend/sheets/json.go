package sheets

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"ladder/backend"
)

// jsonStart lets a title such as "[2026] Quiz" pass as text. It allows for a byte-order mark, which is
// not valid UTF-8 in UTF-16, and for that encoding's zero bytes.
var jsonStart = regexp.MustCompile(`^[\x{FEFF}\x{FFFD}\s\x00]*(?:\[[\s\x00]*[{\[\]"]|\{[\s\x00]*["}])`)

func isJSON(data []byte) bool { return jsonStart.Match(data[:min(len(data), 1024)]) }

// jsonFields are the columns that JSON is read as, in the order of attempt.cells.
var jsonFields = [...]field{fieldName, fieldUserID, fieldDepartment, fieldTeam, fieldPart, fieldScore, fieldTimeSpent, fieldSubmittedAt}

func (r *Results) readJSON(data []byte, want *request) error {
	file := newTextFile(data, want.encoding)
	switch {
	case file.isGuess:
		return asking("encoding", errEncoding)
	case want.Sheet != "":
		return asking("sheet", errNoWorksheets)
	case want.HeaderRow != 0:
		return asking("header_row", errNoSuchRow.With(want.HeaderRow))
	}
	r.Reading.Encoding = file.label()
	t := &table{rows: jsonFile{file, want}.rows, dialect: exact}
	sample, err := t.top(0)
	if err != nil {
		return err
	}
	r.header = jsonHeader(sample, want)
	r.Reading.describe(r.header)
	if err := r.header.check(want); err != nil {
		return err
	}
	return r.readRows(t)
}

// jsonHeader gives each field its own key, unless the caller chose otherwise.
func jsonHeader(sample []record, want *request) *header {
	fields := jsonFields[:want.jsonWidth()]
	var keys record
	for _, f := range fields {
		keys.cells = append(keys.cells, f.String())
	}
	h := newHeader(keys, sample, want)
	h.assignChosen()
	for column, f := range fields {
		if h.isOpen(f) && !h.isTaken(column) {
			h.column[f] = column
		}
	}
	if h.has(fieldStartedAt) {
		h.proposeSpan()
	}
	return h
}

// jsonWidth counts those of jsonFields that are read.
func (r *request) jsonWidth() int {
	if r.isRoster {
		return slices.Index(jsonFields[:], fieldPart)
	}
	return len(jsonFields)
}

type jsonFile struct {
	textFile
	want *request
}

// betweenItems are the characters that may come before an item of the array.
const betweenItems = ", \t\r\n"

func (f jsonFile) rows(yield func(record, error) bool) {
	text := &window{source: f.open()}
	decoder := json.NewDecoder(text)
	line := 1
	// advance returns the line on which the decoder's last value starts, and that value's text.
	advance := func() (int, []byte) {
		source := text.take(decoder.InputOffset())
		start := line + leadingLines(source, betweenItems)
		line += bytes.Count(source, []byte("\n"))
		return start, source
	}
	fail := func(cause error) {
		advance()
		line += leadingLines(text.held.Bytes(), betweenItems)
		if text.isFull {
			yield(record{}, errRowTooLarge.With(line, maxRowMB).At(line))
		} else {
			yield(record{}, errJSON.With(line).At(line).Because(cause))
		}
	}
	if opening, err := decoder.Token(); opening != json.Delim('[') {
		fail(err)
		return
	}
	advance()
	var item attempt
	cells := make([]string, f.want.jsonWidth())
	for decoder.More() {
		item = attempt{}
		if err := decoder.Decode(&item); err != nil {
			fail(err)
			return
		}
		start, source := advance()
		if err := f.check(source, start); err != nil {
			yield(record{}, err)
			return
		}
		item.read(cells, f.want.isRoster)
		if !yield(record{line: start, cells: cells, attempt: &item}, nil) {
			return
		}
	}
	if _, err := decoder.Token(); err != nil {
		fail(err)
	} else if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		fail(err)
	}
}

// jsonCell takes a value of any type as text, so that a wrong one faults its row and not the file.
type jsonCell struct {
	text        string
	isComposite bool
}

func (c *jsonCell) UnmarshalJSON(value []byte) error {
	*c = jsonCell{isComposite: value[0] == '{' || value[0] == '['}
	switch {
	case value[0] == '"' && bytes.IndexByte(value, '\\') < 0: // json.Unmarshal here would add a third to the time of a file
		c.text = string(value[1 : len(value)-1])
	case value[0] == '"' || value[0] == 'n':
		return json.Unmarshal(value, &c.text)
	default:
		c.text = string(value)
	}
	return nil
}

// attempt is one item of the array.
type attempt struct {
	ID          jsonCell `json:"id"`
	UserID      jsonCell `json:"user_id"`
	Name        jsonCell `json:"name"`
	Department  jsonCell `json:"department"`
	Team        jsonCell `json:"team"`
	Part        jsonCell `json:"part"`
	Score       jsonCell `json:"score"`
	TimeSpent   jsonCell `json:"time_spent"`
	SubmittedAt jsonCell `json:"submitted_at"`
	Status      jsonCell `json:"status"`
	Hidden      jsonCell `json:"hidden"`
	AllTimeOnly jsonCell `json:"all_time_only"`
	Source      jsonCell `json:"source"`
	Metadata    jsonCell `json:"metadata"`
	// Detail is where scores.json keeps the metadata and the part. Another program's file may have anything here.
	Detail jsonCell `json:"detail"`

	problem problem
}

// unescapeHTML undoes the escapes that an export adds, which could take metadata past its size limit.
// The first pair steps over an escaped backslash.
var unescapeHTML = strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&", `\u2028`, "\u2028", `\u2029`, "\u2029")

// read fills in the attempt's cells. A roster has no use for the rest of it.
func (a *attempt) read(cells []string, isRoster bool) {
	a.Metadata.text = unescapeHTML.Replace(a.Metadata.text)
	if a.Detail.isComposite {
		var detail struct{ Part, Metadata string }
		_ = json.Unmarshal([]byte(a.Detail.text), &detail) // it skips whatever has another type
		a.Part = cmp.Or(a.Part, jsonCell{text: detail.Part})
		a.Metadata.text = cmp.Or(a.Metadata.text, detail.Metadata)
	}
	values := [len(jsonFields)]jsonCell{a.Name, a.UserID, a.Department, a.Team, a.Part, a.Score, a.TimeSpent, a.SubmittedAt}
	for i := range cells {
		cells[i] = values[i].text
		if values[i].isComposite {
			a.problem.add(cellProblem(errNotText, jsonFields[i].String(), cells[i]))
		}
	}
	if isRoster {
		*a = attempt{problem: a.problem}
	}
}

var (
	// sources lists those that Ladder writes. Another program's file may mean something else by the key.
	sources = []backend.Source{backend.FromPlayer, backend.FromOrganiser, backend.FromImport}
	// importable lists the statuses that are understood. Any other might mean that a score must not count.
	importable = []backend.Status{"", backend.Accepted, backend.Confirmed, backend.Voided}
)

// copyTo gives a row what only JSON has.
func (a *attempt) copyTo(row *Row, wrong *problem) {
	wrong.add(a.problem)
	status := backend.Status(a.Status.text)
	if !slices.Contains(importable, status) {
		wrong.add(cellProblem(errNotChoice, "status", a.Status.text, "accepted, confirmed, voided"))
	}
	row.ID = a.ID.text
	row.Metadata = a.Metadata.text
	row.Voided = status == backend.Voided
	row.Hidden = a.Hidden.isTrue("hidden", wrong)
	row.AllTimeOnly = a.AllTimeOnly.isTrue("all_time_only", wrong)
	if source := backend.Source(a.Source.text); slices.Contains(sources, source) {
		row.Source = source
	}
}

func (c *jsonCell) isTrue(key string, wrong *problem) bool {
	if c.text != "" && c.text != "true" && c.text != "false" {
		wrong.add(cellProblem(errNotChoice, key, c.text, "true, false"))
	}
	return c.text == "true"
}
