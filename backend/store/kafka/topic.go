package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/metadata"
)

// maxReplicas lets a topic take writes with a broker down, where two replicas must acknowledge each.
const maxReplicas = 3

// layout is what the brokers say of themselves and of the topic.
type layout struct {
	brokers    []metadata.ResponseBroker
	partitions []metadata.ResponsePartition // none if the topic does not exist
	creations  int                          // Queue.creations, if ensureTopic returned this
}

func (l layout) wantedReplicas() int { return min(maxReplicas, len(l.brokers)) }

// layout is answered from the client's cache. Only to create the topic does it ask the brokers.
func (q *Queue) layout(ctx context.Context, create bool) (layout, error) {
	reply, err := q.transport.RoundTrip(ctx, q.client.Addr, &metadata.Request{TopicNames: []string{q.options.Topic}, AllowAutoTopicCreation: create})
	if err != nil {
		return layout{}, fmt.Errorf("cannot reach the brokers; check that they run, and kafka.brokers, kafka.tls and kafka.sasl: %w", err)
	}
	cluster := reply.(*metadata.Response)
	found := layout{brokers: cluster.Brokers}
	for _, topic := range cluster.Topics {
		// A topic that is missing, or is just being created, has an error that counts as temporary.
		if refusal := kafka.Error(topic.ErrorCode); refusal != 0 && !refusal.Temporary() {
			return layout{}, fmt.Errorf("the brokers refuse topic %q: %w", q.options.Topic, refusal)
		}
		found.partitions = append(found.partitions, topic.Partitions...)
	}
	return found, nil
}

// ensureTopic creates the topic if it is missing. Some clusters refuse to, but create one that is used.
func (q *Queue) ensureTopic(ctx context.Context) (layout, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if _, err := q.layout(ctx, false); err != nil { // so that nobody queues for the lock during an outage
		return layout{}, err
	}
	q.creating.Lock()
	defer q.creating.Unlock()
	found, err := q.layout(ctx, false)
	if err == nil && len(found.partitions) == 0 {
		found, err = q.createTopic(ctx, found.wantedReplicas())
		q.creations++
	}
	found.creations = q.creations
	return found, err
}

func (q *Queue) createTopic(ctx context.Context, replicas int) (layout, error) {
	created, refusal := q.client.CreateTopics(ctx, &kafka.CreateTopicsRequest{
		Topics: []kafka.TopicConfig{{Topic: q.options.Topic, NumPartitions: q.options.Partitions, ReplicationFactor: replicas}},
	})
	if refusal == nil {
		refusal = created.Errors[q.options.Topic]
	}
	found, err := q.layout(ctx, true)
	if err == nil && len(found.partitions) == 0 {
		return found, errors.Join(fmt.Errorf("there is no topic %q; create it, or let Ladder do so", q.options.Topic), refusal)
	}
	return found, err
}

// Lag counts the messages that no instance has handled yet.
func (q *Queue) Lag(ctx context.Context) (int64, error) {
	found, err := q.ensureTopic(ctx)
	if err != nil {
		return 0, err
	}
	var ids []int
	var bounds []kafka.OffsetRequest
	for _, partition := range found.partitions {
		id := int(partition.PartitionIndex)
		ids = append(ids, id)
		bounds = append(bounds, kafka.FirstOffsetOf(id), kafka.LastOffsetOf(id))
	}
	committed, err := q.committed(ctx, ids)
	if err != nil {
		return 0, fmt.Errorf("cannot read the offsets of group %q: %w", q.options.Group, err)
	}
	listed, err := q.client.ListOffsets(ctx, &kafka.ListOffsetsRequest{Topics: map[string][]kafka.OffsetRequest{q.options.Topic: bounds}})
	if err != nil {
		return 0, err
	}
	var lag int64
	for _, p := range listed.Topics[q.options.Topic] {
		lag += max(0, p.LastOffset-max(p.FirstOffset, committed[p.Partition]))
		err = cmp.Or(err, p.Error)
	}
	return lag, err
}

func (q *Queue) committed(ctx context.Context, partitions []int) (map[int]int64, error) {
	fetched, err := q.client.OffsetFetch(ctx, &kafka.OffsetFetchRequest{GroupID: q.options.Group, Topics: map[string][]int{q.options.Topic: partitions}})
	if err != nil {
		return nil, err
	}
	if fetched.Error != nil && !errors.Is(fetched.Error, kafka.GroupIdNotFound) { // nobody has joined it yet
		return nil, fetched.Error
	}
	offsets := map[int]int64{}
	for _, p := range fetched.Topics[q.options.Topic] {
		offsets[p.Partition] = p.CommittedOffset
	}
	return offsets, nil
}
