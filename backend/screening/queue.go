package screening

import (
	"context"
	"time"
)

// Message is one item on a MessageQueue. Only a delivered one has a partition and an offset.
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
