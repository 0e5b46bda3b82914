package events

import (
	"fmt"

	"ladder/backend"
)

// cursor is how far a client has read. The portable game's events also happen at a stage that has no Index,
// and get their positions only later. So the cursor keeps its own place in that game's log.
type cursor struct {
	position int64 // in the Index
	// The last record that was read of the portable game. Its time tells it from a new record that has
	// the same number, after a restore.
	seq int64
	at  backend.Millis
}

const cursorFormat = "%x-%x-%x"

func (c cursor) String() string { return fmt.Sprintf(cursorFormat, c.position, c.seq, c.at) }

func parseCursor(text string) (c cursor, _ error) {
	if text == "" {
		return c, nil
	}
	_, err := fmt.Sscanf(text, cursorFormat, &c.position, &c.seq, &c.at)
	if err != nil || c.String() != text {
		return c, backend.ErrBadValue.On("after", backend.Text{English: "the value of next in an earlier reply", Chinese: "之前响应中 next 的值"})
	}
	return c, nil
}

// hasPassed reports whether the client has had a record of the portable game.
func (c cursor) hasPassed(record *backend.Record) bool {
	return record.Seq <= c.seq && record.At <= c.at
}

// passPortable moves the cursor over a record of the portable game, and reports whether it is new to the client.
func (c *cursor) passPortable(record *backend.Record) bool {
	if c.hasPassed(record) {
		return false
	}
	c.seq, c.at = record.Seq, max(c.at, record.At)
	return true
}
