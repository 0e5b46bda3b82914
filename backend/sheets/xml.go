package sheets

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"unicode/utf8"

	"github.com/orisano/gosax"

	"ladder/backend"
)

// xmlReader walks the elements of one file in a workbook, within the limits. After a failure it finds no more
// elements, and err says why. gosax cuts the text into tags; encoding/xml takes several times as long over it.
type xmlReader struct {
	source io.Reader
	events *gosax.Reader
	unread int // bytes since the last event
	err    error

	name       []byte // of the element that was last opened, without its prefix
	attributes []byte
	open       []byte // the names of the open elements, end to end
	starts     []int  // of each of them in open
}

var errUnbalanced = errors.New("the XML's tags do not match")

func newXMLReader(source io.Reader) *xmlReader {
	x := &xmlReader{source: source}
	x.events = gosax.NewReaderSize(x, 2*readAhead)
	x.events.EmitSelfClosingTag = true
	return x
}

// Read stops a tag or a text that is too large before it is all in memory.
func (x *xmlReader) Read(p []byte) (int, error) {
	if x.unread > maxRowMB<<20 {
		return 0, errCellTooLarge.With(maxCellKB)
	}
	n, err := x.source.Read(p[:min(len(p), readAhead)])
	x.unread += n
	return n, err
}

func (x *xmlReader) fail(err error) {
	if _, isOurs := errors.AsType[*backend.Error](err); !isOurs {
		err = errDamaged.Because(err)
	}
	if x.err == nil {
		x.err = err
	}
}

func (x *xmlReader) depth() int { return len(x.starts) }

// step reads one event. It returns false at the end of the file, and after a failure.
func (x *xmlReader) step() (gosax.Event, bool) {
	event, err := x.events.Event()
	x.unread = 0
	if err != nil {
		x.fail(err)
		return event, false
	}
	switch event.Type() {
	case gosax.EventStart:
		x.push(event.Bytes)
	case gosax.EventEnd:
		x.pop(event.Bytes)
	case gosax.EventEOF:
		if x.depth() > 0 {
			x.fail(io.ErrUnexpectedEOF)
		}
		return event, false
	}
	return event, x.err == nil
}

func (x *xmlReader) push(tag []byte) {
	if x.depth() == maxNesting {
		x.fail(errTooDeep.With(maxNesting))
		return
	}
	x.name, x.attributes = gosax.Name(tag)
	x.starts = append(x.starts, len(x.open))
	x.open = append(x.open, x.name...)
	x.name = withoutPrefix(x.name)
}

func (x *xmlReader) pop(tag []byte) {
	name, _ := gosax.Name(tag)
	last := x.depth() - 1
	if last < 0 || !bytes.Equal(name, x.open[x.starts[last]:]) {
		x.fail(errUnbalanced)
		return
	}
	x.open, x.starts = x.open[:x.starts[last]], x.starts[:last]
}

func withoutPrefix(name []byte) []byte { return name[bytes.IndexByte(name, ':')+1:] }

// nextChild opens the next child of the element at some depth, passing over what is left of the one before.
// It returns false once that element has ended.
func (x *xmlReader) nextChild(depth int) bool {
	for x.err == nil && x.depth() >= depth {
		event, ok := x.step()
		if !ok {
			return false
		}
		if event.Type() == gosax.EventStart && x.depth() == depth+1 {
			return true
		}
	}
	return false
}

func (x *xmlReader) is(name string) bool { return string(x.name) == name }

// each calls visit on each child of the present element that has some name.
func (x *xmlReader) each(name string, visit func()) {
	for depth := x.depth(); x.nextChild(depth); {
		if x.is(name) {
			visit()
		}
	}
}

// nextAttribute returns the attributes of the element that was just opened, one by one. They last until the next step.
func (x *xmlReader) nextAttribute() (key, value []byte, ok bool) {
	attribute, rest, err := gosax.NextAttribute(x.attributes)
	if err != nil {
		x.fail(err)
	}
	if err != nil || len(attribute.Value) < len(`""`) {
		return nil, nil, false
	}
	x.attributes = rest
	return withoutPrefix(attribute.Key), attribute.Value[1 : len(attribute.Value)-1], true
}

// attribute returns one attribute of the element that was just opened, or "".
func (x *xmlReader) attribute(name string) string {
	all := x.attributes
	defer func() { x.attributes = all }()
	for key, value, ok := x.nextAttribute(); ok; key, value, ok = x.nextAttribute() {
		if string(key) == name {
			return string(x.unescape(bytes.Clone(value)))
		}
	}
	return ""
}

func (x *xmlReader) unescape(text []byte) []byte {
	text, err := gosax.Unescape(text)
	if err != nil {
		x.fail(err)
	}
	return text
}

// appendText reads to the end of the present element, and appends its text to that of a cell.
func (x *xmlReader) appendText(cell []byte) []byte {
	for depth := x.depth(); x.err == nil && x.depth() >= depth; {
		event, _ := x.step()
		switch event.Type() {
		case gosax.EventText:
			cell = append(cell, x.unescape(event.Bytes)...)
		case gosax.EventCData:
			cell = append(cell, bytes.TrimSuffix(bytes.TrimPrefix(event.Bytes, []byte("<![CDATA[")), []byte("]]>"))...)
		}
		if len(cell) > maxCellKB<<10 {
			x.fail(errCellTooLarge.With(maxCellKB))
		}
	}
	return cell
}

// appendString reads a string of a workbook, which may be in several runs. It leaves out phonetic guides.
func (x *xmlReader) appendString(cell []byte) []byte {
	for depth := x.depth(); x.nextChild(depth); {
		switch string(x.name) {
		case "t":
			cell = x.appendText(cell)
		case "r":
			cell = x.appendString(cell)
		}
	}
	return cell
}

// decoded undoes a workbook's own escapes, such as _x000D_, in a text that has been read whole.
func (x *xmlReader) decoded(text []byte) []byte {
	if !utf8.Valid(text) {
		x.fail(errors.New("the XML is not UTF-8"))
	}
	if !bytes.Contains(text, []byte("_x")) {
		return text
	}
	return escapedCharacter.ReplaceAllFunc(text, func(escape []byte) []byte {
		code, _ := strconv.ParseUint(string(escape[2:6]), 16, 16) // the pattern allows nothing else
		return utf8.AppendRune(nil, rune(code))
	})
}

var escapedCharacter = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)
