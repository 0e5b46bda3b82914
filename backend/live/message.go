package live

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"
	"unique"

	"ladder/backend"
)

// message is encoded once, for every stream that sends it.
type message struct {
	data  []byte // JSON, as a WebSocket carries it
	event []byte // as an event stream carries it
	// filler is not counted as a delivery.
	filler bool
}

var pingMessage = &message{data: []byte(`{"type":"ping"}`), event: []byte(": ping\n\n"), filler: true}

func newMessage(id string, data []byte) *message {
	head := "data: "
	if id != "" {
		head = "id: " + id + "\n" + head
	}
	event := slices.Concat([]byte(head), data, []byte("\n\n"))
	return &message{data: event[len(head):][:len(data)], event: event}
}

// The types of message that carry a problem.
const (
	errorType       = "error"       // a command has failed, or the board is gone
	unavailableType = "unavailable" // the board cannot be read for now
)

func problemMessage(messageType string, problem *backend.Error, language string) *message {
	return newMessage("", fmt.Appendf(nil, `{"type":"%s","error":{"code":%s,"message":%s}}`,
		messageType, encode(problem.Code), encode(problem.Text.In(language))))
}

// edition is a table as it is sent at one moment.
type edition struct {
	table  *table
	online int
	at     time.Time

	mu       sync.Mutex
	messages map[audience]*message
}

// audience is the watchers who are sent the same bytes. The zero value is those who take only whole tables.
type audience struct {
	deltas bool
	base   *table // what a delta starts from; with nil they need a whole table
}

func (e *edition) messageFor(to audience) *message {
	e.mu.Lock()
	defer e.mu.Unlock()
	if m := e.messages[to]; m != nil {
		return m
	}
	b := scratch.Get().(*bytes.Buffer)
	defer scratch.Put(b)
	b.Reset()
	if to.base == nil {
		e.writeWhole(b)
	} else {
		e.writeDelta(b, to.base)
	}
	idLine := e.table.id
	if e.table.id != "" {
		fmt.Fprintf(b, `,"id":"%s"`, e.table.id)
		if !to.deltas {
			idLine = WholeTables + idLine
		}
	}
	fmt.Fprintf(b, `,"online":%d}`, e.online)
	if e.messages == nil {
		e.messages = map[audience]*message{}
	}
	e.messages[to] = newMessage(idLine, b.Bytes())
	return e.messages[to]
}

// scratch spares each newcomer the growing of a buffer to the size of a table.
var scratch = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (e *edition) writeWhole(b *bytes.Buffer) {
	fmt.Fprintf(b, `{"type":"%s","%s":`, e.table.format.Type, e.table.format.Rows)
	writeRows(b, e.table.rows, nil)
	for _, f := range e.table.fields {
		f.write(b)
	}
	NewField("timestamp", backend.MillisOf(e.at).Time()).write(b)
}

func (e *edition) writeDelta(b *bytes.Buffer, base *table) {
	fmt.Fprintf(b, `{"type":"delta","base":"%s","edits":`, base.id)
	writeRows(b, e.table.rows, base.rows)
	for i, f := range e.table.fields {
		if f != base.fields[i] {
			f.write(b)
		}
	}
}

func (f Field) write(b *bytes.Buffer) {
	b.WriteString(`,"` + f.name + `":`)
	b.WriteString(f.json)
}

// writeRows lists rows. A run of them that known has too is written as [start, count, change of rank].
func writeRows(b *bytes.Buffer, rows, known []row) {
	positions := positionsOf(known)
	b.WriteByte('[')
	for i := 0; i < len(rows); {
		if i > 0 {
			b.WriteByte(',')
		}
		if start, ok := positions[rows[i].entry]; ok {
			count, shift := commonRun(rows[i:], known[start:])
			fmt.Fprintf(b, "[%d,%d,%d]", start, count, shift)
			i += count
			continue
		}
		b.WriteString(`{"rank":` + strconv.Itoa(rows[i].rank) + ",")
		b.WriteString(rows[i].entry.Value().json[1:])
		i++
	}
	b.WriteByte(']')
}

func positionsOf(rows []row) map[unique.Handle[entry]]int {
	positions := make(map[unique.Handle[entry]]int, len(rows))
	for i, r := range rows {
		positions[r.entry] = i
	}
	return positions
}

// commonRun counts the leading rows that are the same in both lists, but for one shift of rank.
func commonRun(rows, known []row) (count, shift int) {
	shift = rows[0].rank - known[0].rank
	for count < min(len(rows), len(known)) && rows[count] == (row{known[count].rank + shift, known[count].entry}) {
		count++
	}
	return count, shift
}
