package live

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
	"unique"

	"ladder/backend"
)

// message is encoded once, for every stream that sends it.
type message struct {
	data  []byte // JSON, as a WebSocket carries it
	event []byte // as an event stream carries it

	waitingFor atomic.Int32 // the streams that have yet to write it
}

var (
	visiblePing = newMessage("", []byte(`{"type":"ping"}`))
	// commentPing only keeps proxies from closing an event stream: EventSource hides a comment.
	commentPing = &message{data: visiblePing.data, event: []byte(": ping\n\n")}
)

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

// standingMessage is for a stream that carries a table too. standing is nil for an unranked player.
func standingMessage(standing []byte) *message {
	if standing == nil {
		standing = []byte("null")
	}
	return newMessage("", fmt.Appendf(nil, `{"type":"standing","standing":%s}`, standing))
}

// flatStandingMessage is for a stream that carries nothing else. The standing's fields are the message's own.
func flatStandingMessage(standing []byte, userID string) *message {
	if standing == nil {
		return newMessage("", fmt.Appendf(nil, `{"type":"standing","ranked":false,"rank":null,"user_id":%s}`, encode(userID)))
	}
	return newMessage("", fmt.Appendf(nil, `{"type":"standing","ranked":true,%s`, standing[1:]))
}

// update is a table as it is sent at one moment.
type update struct {
	table  *table
	online int
	at     time.Time

	mu       sync.Mutex
	messages map[encoding]*message
}

// encoding is all that decides which bytes a subscriber is sent for an update.
type encoding struct {
	deltas bool   // the subscriber has asked for them
	base   *table // what a delta starts from; with nil the whole table is sent
}

// message encodes the update, unless another subscriber has needed the same encoding.
func (u *update) message(as encoding) *message {
	u.mu.Lock()
	defer u.mu.Unlock()
	if m := u.messages[as]; m != nil {
		return m
	}
	b := new(bytes.Buffer)
	if as.base == nil {
		u.writeWhole(b)
	} else {
		u.writeDelta(b, as.base)
	}
	idLine := u.table.id
	if u.table.id != "" {
		fmt.Fprintf(b, `,"id":"%s"`, u.table.id)
		if !as.deltas {
			idLine = WholeTables + idLine
		}
	}
	fmt.Fprintf(b, `,"online":%d}`, u.online)
	if u.messages == nil {
		u.messages = map[encoding]*message{}
	}
	u.messages[as] = newMessage(idLine, b.Bytes())
	return u.messages[as]
}

func (u *update) writeWhole(b *bytes.Buffer) {
	fmt.Fprintf(b, `{"type":"%s","%s":`, u.table.format.Type, u.table.format.Rows)
	writeRows(b, u.table.rows, nil)
	for _, f := range u.table.fields {
		f.write(b)
	}
	NewField("timestamp", backend.MillisOf(u.at).Time()).write(b)
}

func (u *update) writeDelta(b *bytes.Buffer, base *table) {
	fmt.Fprintf(b, `{"type":"delta","base":"%s","edits":`, base.id)
	writeRows(b, u.table.rows, base.rows)
	for i, f := range u.table.fields {
		if f != base.fields[i] {
			f.write(b)
		}
	}
}

func (f Field) write(b *bytes.Buffer) {
	b.WriteString(`,"` + f.name + `":`)
	b.WriteString(f.json)
}

// writeRows lists rows. A run of them that is also in known is written as [start, count, change of rank].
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
