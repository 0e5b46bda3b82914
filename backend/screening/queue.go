package screening

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	"ladder/backend"
)

// Message is one item on a Queue. Only a delivered one has a partition and an offset.
type Message struct {
	Key, Value []byte
	Partition  int
	Offset     int64
}

// Queue carries messages between instances, in order for each key. It may repeat or lose some.
type Queue interface {
	Send(ctx context.Context, messages []Message) error
	// Consume hands this instance's share to handle, several batches at a time, until ctx ends. A batch
	// is delivered again unless handle succeeds.
	Consume(ctx context.Context, handle func(context.Context, []Message) error) error
	// Lag counts the messages that no instance has handled yet.
	Lag(ctx context.Context) (int64, error)
}

// DeadLetter is a message that could not be processed.
type DeadLetter struct {
	Partition int       `json:"partition"`
	Offset    int64     `json:"offset"`
	Value     string    `json:"value"`
	Problem   string    `json:"problem"`
	At        time.Time `json:"at"`
	Times     int64     `json:"times"`
}

// scoreRef is a message's value: the ids of one pending record.
type scoreRef struct {
	Game backend.GameKey `json:"game,string"`
	ID   string          `json:"id"`
}

// messageFor uses a digest of the user id as the key, because erasing a player cannot reach into the brokers.
func messageFor(pending *backend.Record) Message {
	player := sha256.Sum256([]byte(pending.UserID))
	value, _ := json.Marshal(scoreRef{pending.Game, pending.ID}) // a number and a string
	return Message{Key: fmt.Appendf(nil, "%d/%x", pending.Game, player[:4]), Value: value}
}

func parseRef(message Message) (ref scoreRef, ok bool) {
	err := json.Unmarshal(message.Value, &ref)
	return ref, err == nil && ref.Game != 0 && backend.IsID(ref.ID)
}
