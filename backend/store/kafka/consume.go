package kafka

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"time"

	"github.com/segmentio/kafka-go"
	"golang.org/x/time/rate"

	"ladder/backend/lib/batch"
	"ladder/backend/screening"
)

const (
	// sessionTimeout is how long a dead instance keeps its partitions. Brokers allow no less by default.
	sessionTimeout = 6 * time.Second
	heartbeat      = 500 * time.Millisecond
	retryPause     = 250 * time.Millisecond
	fetchWait      = time.Second
	// fetchBytes makes a batch of a few thousand messages at most.
	fetchBytes = 256 << 10
)

// consumer is one call of Consume. It uses the group for assignments and offsets, and fetches for itself:
// kafka.Reader hands out one message at a time, and waits for good at an offset that a broker has lost.
type consumer struct {
	queue   *Queue
	handle  func(context.Context, []screening.Message) error
	warning rate.Sometimes
}

// Consume hands this instance's share of the messages to handle until ctx ends. A batch is delivered
// again unless handle succeeds.
func (q *Queue) Consume(ctx context.Context, handle func(context.Context, []screening.Message) error) error {
	c := &consumer{queue: q, handle: handle, warning: rate.Sometimes{Interval: time.Minute}}
	for ctx.Err() == nil {
		c.pauseAfter(ctx, c.join(ctx))
	}
	return nil
}

func (c *consumer) pauseAfter(ctx context.Context, err error) {
	if err == nil || ctx.Err() != nil {
		return
	}
	c.warning.Do(func() { slog.Warn("screening is held up, and will keep trying; scores wait as pending", "error", err) })
	batch.Sleep(ctx, retryPause)
}

// join takes part in the group until something goes wrong.
func (c *consumer) join(ctx context.Context) error {
	before, err := c.queue.ensureTopic(ctx)
	if err != nil {
		return err
	}
	group, err := kafka.NewConsumerGroup(kafka.ConsumerGroupConfig{
		ID: c.queue.options.Group, Brokers: c.queue.options.Brokers, Dialer: c.queue.dialer, Topics: []string{c.queue.options.Topic}, StartOffset: kafka.FirstOffset,
		HeartbeatInterval: heartbeat, SessionTimeout: sessionTimeout, RebalanceTimeout: sessionTimeout, WatchPartitionChanges: true,
	})
	if err != nil {
		return err
	}
	defer closeSoon(group)
	for {
		generation, err := group.Next(ctx)
		if errors.Is(err, kafka.RebalanceInProgress) {
			continue
		} else if err != nil {
			return err
		}
		// Partitions that were shared out while the topic was missing must be shared out again.
		now, err := c.queue.ensureTopic(ctx)
		if err != nil || now.creations != before.creations {
			return err
		}
		for _, assignment := range generation.Assignments[c.queue.options.Topic] {
			generation.Start(func(ctx context.Context) { c.follow(ctx, generation, assignment) })
		}
	}
}

// follow handles one partition. Its return ends the generation.
func (c *consumer) follow(ctx context.Context, generation *kafka.Generation, assignment kafka.PartitionAssignment) {
	offset := assignment.Offset
	for ctx.Err() == nil {
		messages, err := c.fetch(ctx, assignment.ID, offset)
		if errors.Is(err, kafka.OffsetOutOfRange) {
			offset = kafka.FirstOffset // handling a message twice is harmless
		}
		if len(messages) == 0 {
			c.pauseAfter(ctx, err)
			continue
		}
		if err := c.handle(ctx, messages); err != nil {
			c.pauseAfter(ctx, err)
			continue
		}
		offset = messages[len(messages)-1].Offset + 1
		if err := generation.CommitOffsets(map[string]map[int]int64{c.queue.options.Topic: {assignment.ID: offset}}); err != nil {
			return
		}
	}
}

func (c *consumer) fetch(ctx context.Context, partition int, offset int64) ([]screening.Message, error) {
	fetched, err := c.queue.client.Fetch(ctx, &kafka.FetchRequest{
		Topic: c.queue.options.Topic, Partition: partition, Offset: offset, MinBytes: 1, MaxBytes: fetchBytes, MaxWait: fetchWait,
	})
	if err != nil {
		return nil, err
	} else if fetched.Error != nil {
		return nil, fetched.Error
	}
	var messages []screening.Message
	for {
		record, err := fetched.Records.ReadRecord()
		if errors.Is(err, io.EOF) {
			return messages, nil
		} else if err != nil {
			return nil, err
		}
		message := screening.Message{Partition: partition, Offset: record.Offset, Key: drain(record.Key), Value: drain(record.Value)}
		if record.Offset >= offset { // a stored batch comes whole
			messages = append(messages, message)
		}
	}
}

// drain reads a key or a value, which is in memory already, and releases it.
func drain(bytes kafka.Bytes) []byte {
	if bytes == nil {
		return nil
	}
	defer bytes.Close()
	content, _ := kafka.ReadAll(bytes)
	return content
}
