package users

import (
	"bufio"
	"encoding/json"
	"io"
)

// documentBuffer is how much of a document is held back. A failure before that can still be given as an error.
const documentBuffer = 64 << 10

// document writes JSON piece by piece, so that a long list is never all in memory. Each field and each item of a
// list gets a line. After a failure it writes nothing more, and keeps the error.
type document struct {
	out       *bufio.Writer
	separator string // goes before the next value
	err       error
}

func newDocument(w io.Writer) *document {
	return &document{out: bufio.NewWriterSize(w, documentBuffer)}
}

func (d *document) write(text string) {
	if d.err == nil {
		_, d.err = d.out.WriteString(text)
	}
}

// value writes an item of a list, or the value of the field that has just been named.
func (d *document) value(value any) {
	encoded, err := json.Marshal(value)
	if err != nil {
		d.err = err
	}
	d.write(d.separator + string(encoded))
	d.separator = ",\n"
}

func (d *document) name(name string) {
	d.value(name)
	d.separator = ": "
}

func (d *document) field(name string, value any) {
	d.name(name)
	d.value(value)
}

// object writes an object, whose fields come from fill.
func (d *document) object(fill func() error) error { return d.nest("{", "}", fill) }

// list writes a field that is a list, whose items come from fill.
func (d *document) list(name string, fill func() error) error {
	d.name(name)
	return d.nest("[", "]", fill)
}

func (d *document) nest(opening, closing string, fill func() error) error {
	d.write(d.separator + opening)
	d.separator = "\n"
	if err := fill(); err != nil {
		return err
	}
	d.write(closing)
	d.separator = ",\n"
	return d.err
}

// finish sends what is held back.
func (d *document) finish() error {
	d.write("\n")
	if d.err != nil {
		return d.err
	}
	return d.out.Flush()
}
