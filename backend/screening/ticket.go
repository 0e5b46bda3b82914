package screening

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"ladder/backend"
)

// ticket is a message's value: the ids of one pending record.
type ticket struct {
	Game backend.GameKey `json:"game,string"`
	ID   string          `json:"id"`
}

// messageFor keys by a digest of the player, since erasing them cannot reach into the brokers.
func messageFor(pending *backend.Record) Message {
	player := sha256.Sum256([]byte(pending.UserID))
	value, _ := json.Marshal(ticket{pending.Game, pending.ID}) // a number and a string
	return Message{Key: fmt.Appendf(nil, "%d/%x", pending.Game, player[:4]), Value: value}
}

func ticketIn(message Message) (t ticket, ok bool) {
	err := json.Unmarshal(message.Value, &t)
	return t, err == nil && t.Game != 0 && backend.IsID(t.ID)
}
