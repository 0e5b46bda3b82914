package sheets

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

// textFile is an upload together with its encoding.
type textFile struct {
	data     []byte // without a byte-order mark
	encoding encoding.Encoding
	isGuess  bool // nothing says that it is GBK, so its header has to
}

var byteOrderMarks = map[string]encoding.Encoding{
	byteOrderMark: unicode.UTF8,
	"\xFF\xFE":    unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"\xFE\xFF":    unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

// newTextFile lets a byte-order mark overrule the choice, as the WHATWG standard does.
func newTextFile(data []byte, chosen encoding.Encoding) textFile {
	for mark, marked := range byteOrderMarks {
		if rest, isMarked := bytes.CutPrefix(data, []byte(mark)); isMarked {
			return textFile{data: rest, encoding: marked}
		}
	}
	hasZeroByte := bytes.IndexByte(data[:min(len(data), 16)], 0) >= 0 // as UTF-16 has
	switch {
	case chosen != nil:
		return textFile{data: data, encoding: chosen}
	case utf8.Valid(data) && !hasZeroByte:
		return textFile{data: data, encoding: unicode.UTF8}
	default:
		return textFile{data: data, encoding: simplifiedchinese.GBK, isGuess: true}
	}
}

func (f textFile) label() string {
	name, _ := htmlindex.Name(f.encoding) // it knows every encoding that a textFile can have
	return name
}

func (f textFile) open() io.Reader {
	source := bytes.NewReader(f.data)
	switch f.encoding {
	case unicode.UTF8:
		return source
	case simplifiedchinese.GBK: // the standard decodes it as GB18030, which extends it
		return simplifiedchinese.GB18030.NewDecoder().Reader(source)
	default:
		return f.encoding.NewDecoder().Reader(source)
	}
}

// check refuses a part of the decoded text, from some line, if the encoding does not allow its bytes.
func (f textFile) check(decoded []byte, line int) error {
	isValid := utf8.Valid(decoded)
	if f.encoding != unicode.UTF8 { // a decoder reports a bad byte only by putting this character in its place
		isValid = !bytes.Contains(decoded, []byte("\uFFFD"))
	}
	if isValid {
		return nil
	}
	return asking("encoding", errBadBytes.With(line, f.label()).At(line))
}

// errWindowFull says that a row has passed its limit.
var errWindowFull = errors.New("the row is too large")

// window sits between a file and its parser. It keeps what has been read until the parser has dealt with it,
// and stops a row that is too large before the parser has it all in memory.
type window struct {
	source io.Reader
	held   bytes.Buffer
	offset int64 // in the file, of the first byte that is held
	isFull bool
}

// readAhead bounds how much of the following rows counts towards the size of one.
const readAhead = 16 << 10

func (w *window) Read(p []byte) (int, error) {
	if w.held.Len() > maxRowMB<<20+readAhead {
		w.isFull = true
		return 0, errWindowFull
	}
	n, err := w.source.Read(p[:min(len(p), readAhead)])
	w.held.Write(p[:n])
	return n, err
}

// take returns the text from the last call up to an offset. It lasts until the next Read.
func (w *window) take(end int64) []byte {
	text := w.held.Next(int(end - w.offset))
	w.offset = end
	return text
}

// leadingLines counts the line breaks among some characters at the start of a text.
func leadingLines(text []byte, characters string) int {
	leading := len(text) - len(bytes.TrimLeft(text, characters))
	return bytes.Count(text[:leading], []byte("\n"))
}
