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

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"ladder/backend"
)

// jsonStart lets a title such as "[2026] Quiz" pass as text. It allows for a byte-order mark, which is
// not valid UTF-8 in UTF-16, and for that encoding's zero bytes.
var jsonStart = regexp.MustCompile(`^[\x{FEFF}\x{FFFD}\s\x00]*(?:\[[\s\x00]*[{\[\]"]|\{[\s\x00]*["}])`)

func isJSON(data []byte) bool { return jsonStart.Match(data[:min(len(data), 1024)]) }

// jsonCell takes a value of any type as text, so that a wrong one faults its row and not the file.
type jsonCell struct {
	text      string
	composite bool
}

func (c *jsonCell) UnmarshalJSON(value []byte) error {
	if value[0] == '"' || value[0] == 'n' {
		return json.Unmarshal(value, &c.text)
	}
	c.text, c.composite = string(value), value[0] == '{' || value[0] == '['
	return nil
}

type jsonAttempt struct {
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
	Source      jsonCell `json:"source"`
	Metadata    jsonCell `json:"metadata"`
	// Detail is where scores.json keeps the metadata and the part. Another program's file may have anything here.
	Detail any `json:"detail"`
}

// unescapeHTML undoes the escapes that an export adds, which could take metadata past its size limit.
// The first pair steps over an escaped backslash.
var unescapeHTML = strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&", `\u2028`, "\u2028", `\u2029`, "\u2029")

func (a *jsonAttempt) detail(key string) string {
	detail, _ := a.Detail.(map[string]any)
	stored, _ := detail[key].(string)
	return stored
}

// sources lists those that Ladder writes. Another program's file may mean something else by the key.
var sources = []backend.Source{backend.FromPlayer, backend.FromOrganiser, backend.FromImport}

func readJSON(data []byte, want purpose) (*table, error) {
	// JSON is UTF-8 by definition, unless a byte-order mark says otherwise.
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data)
	if err != nil {
		return nil, errEncoding.Because(err)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	lines := lineCounter{text: text, line: 1}
	damaged := func(cause error) error {
		line := lines.after(decoder.InputOffset())
		return errJSON.With(line).At(line).Because(cause)
	}
	if opening, err := decoder.Token(); opening != json.Delim('[') {
		return nil, damaged(err)
	}
	found := &table{header: parseHeader(record{}, want), dialect: exact}
	for decoder.More() {
		line := lines.after(decoder.InputOffset())
		var attempt jsonAttempt
		if err := decoder.Decode(&attempt); err != nil {
			return nil, errJSON.With(line).At(line).Because(err)
		}
		if err := found.add(attempt.entry(line, want)); err != nil {
			return nil, err
		}
	}
	if _, err := decoder.Token(); err != nil {
		return nil, damaged(err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, damaged(err)
	}
	return found, nil
}

// importable lists the statuses that are understood. Any other might mean that a score must not count.
var importable = []backend.Status{"", backend.Accepted, backend.Confirmed, backend.Voided}

func (a *jsonAttempt) entry(line int, want purpose) entry {
	result := entry{line: line}
	cells := [fieldCount]jsonCell{
		fieldName: a.Name, fieldUserID: a.UserID, fieldDepartment: a.Department, fieldTeam: a.Team,
		fieldPart:  cmp.Or(a.Part, jsonCell{text: a.detail("part")}),
		fieldScore: a.Score, fieldTimeSpent: a.TimeSpent, fieldSubmittedAt: a.SubmittedAt,
	}
	for _, f := range want.fields() {
		result.cells[f] = cells[f].text
		if cells[f].composite {
			result.problem = cmp.Or(result.problem, errNotText.On(f.String(), quoted(cells[f].text)))
		}
	}
	if want.isRoster {
		return result
	}
	status := backend.Status(a.Status.text)
	result.id = a.ID.text
	result.metadata = cmp.Or(unescapeHTML.Replace(a.Metadata.text), a.detail("metadata"))
	result.voided = status == backend.Voided
	result.hidden = a.Hidden.text == "true"
	if source := backend.Source(a.Source.text); slices.Contains(sources, source) {
		result.source = source
	}
	if !slices.Contains(importable, status) {
		result.problem = errNotChoice.On("status", quoted(a.Status.text), "accepted, confirmed, voided")
	}
	if !result.hidden && a.Hidden.text != "" && a.Hidden.text != "false" {
		result.problem = errNotChoice.On("hidden", quoted(a.Hidden.text), "true, false")
	}
	return result
}

// lineCounter turns offsets, which must not go backwards, into line numbers.
type lineCounter struct {
	text         []byte
	offset, line int
}

// after returns the line of the first value at or after an offset.
func (c *lineCounter) after(offset int64) int {
	start := max(c.offset, len(c.text)-len(bytes.TrimLeft(c.text[offset:], ", \t\r\n")))
	c.line += bytes.Count(c.text[c.offset:start], []byte("\n"))
	c.offset = start
	return c.line
}
