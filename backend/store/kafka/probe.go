package kafka

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/metadata"
	"github.com/segmentio/kafka-go/protocol/syncgroup"

	"ladder/backend/lib/batch"
)

// Report describes the topic.
type Report struct {
	Partitions int // 0 if there is no topic yet
	// Replicas is the least that a partition has, and WantedReplicas what Ladder would ask for.
	Replicas, WantedReplicas int
}

// Probe tries what screening will ask of the brokers, the topic and the group. It creates no topic,
// stores no message and does not join the group.
func (q *Queue) Probe(ctx context.Context) (Report, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*callTimeout)
	defer cancel()
	found, err := q.layout(ctx, false)
	if err != nil {
		return Report{}, err
	}
	for _, broker := range found.brokers {
		if err := q.tryBroker(ctx, broker); err != nil {
			return Report{}, err
		}
	}
	report := Report{Partitions: len(found.partitions), WantedReplicas: found.wantedReplicas()}
	for i, partition := range found.partitions {
		if err := q.tryPartition(ctx, int(partition.PartitionIndex)); err != nil {
			return Report{}, fmt.Errorf("partition %d of topic %q: %w", partition.PartitionIndex, q.options.Topic, err)
		}
		if i == 0 || len(partition.ReplicaNodes) < report.Replicas {
			report.Replicas = len(partition.ReplicaNodes)
		}
	}
	if err := q.awaitGroup(ctx); err != nil {
		return Report{}, fmt.Errorf("cannot use the consumer group %q: %w", q.options.Group, err)
	}
	return report, nil
}

// tryBroker goes to the address that a broker advertises, which need not be one of kafka.brokers.
func (q *Queue) tryBroker(ctx context.Context, broker metadata.ResponseBroker) error {
	address := net.JoinHostPort(broker.Host, strconv.Itoa(int(broker.Port)))
	if _, err := q.client.ApiVersions(ctx, &kafka.ApiVersionsRequest{Addr: kafka.TCP(address)}); err != nil {
		return fmt.Errorf("broker %d advertises %s, which cannot be reached from here; check its advertised.listeners: %w", broker.NodeID, address, err)
	}
	return nil
}

// tryPartition reads from the partition's leader, and sends it a write that has no messages.
func (q *Queue) tryPartition(ctx context.Context, partition int) error {
	fetched, err := q.client.Fetch(ctx, &kafka.FetchRequest{
		Topic: q.options.Topic, Partition: partition, Offset: kafka.LastOffset, MaxBytes: 1, MaxWait: time.Millisecond,
	})
	if err == nil {
		err = fetched.Error
	}
	if err != nil {
		return fmt.Errorf("cannot read: %w", err)
	}
	produced, err := q.client.RawProduce(ctx, &kafka.RawProduceRequest{
		Topic: q.options.Topic, Partition: partition, RequiredAcks: kafka.RequireAll,
		RawRecords: protocol.RawRecordSet{Reader: bytes.NewReader(emptyBatch())},
	})
	// A broker checks the permission before it finds that the write is empty, which it may then refuse in any way.
	if err == nil && errors.Is(produced.Error, kafka.TopicAuthorizationFailed) {
		return fmt.Errorf("cannot write: %w", produced.Error)
	}
	return nil
}

// emptyBatch returns a length, and then the header of a batch that has no records and no valid checksum.
// The client will not encode an empty batch itself.
func emptyBatch() []byte {
	const headerLength, lengthAt, formatAt, format = 61, 8, 16, 2
	header := make([]byte, headerLength)
	binary.BigEndian.PutUint32(header[lengthAt:], headerLength-lengthAt-4)
	header[formatAt] = format
	return append(binary.BigEndian.AppendUint32(nil, headerLength), header...)
}

// awaitGroup allows for a cluster that has never had a group, which takes a moment to choose a coordinator.
func (q *Queue) awaitGroup(ctx context.Context) error {
	for {
		err := q.tryGroup(ctx)
		if refusal, ok := errors.AsType[kafka.Error](err); !ok || !refusal.Temporary() {
			return err
		}
		if !batch.Sleep(ctx, retryPause) {
			return err
		}
	}
}

// tryGroup asks for the assignment of a member who has not joined. That needs the same permission as
// joining, but starts no rebalance. A heartbeat would do, but the client misreads the reply's error.
func (q *Queue) tryGroup(ctx context.Context) error {
	found, err := q.client.FindCoordinator(ctx, &kafka.FindCoordinatorRequest{Key: q.options.Group, KeyType: kafka.CoordinatorKeyTypeConsumer})
	if err != nil {
		return err
	}
	if found.Error != nil {
		return found.Error
	}
	reply, err := q.transport.RoundTrip(ctx, q.client.Addr, &syncgroup.Request{GroupID: q.options.Group, MemberID: "ladder-check"})
	if err != nil {
		return err
	}
	switch refusal := kafka.Error(reply.(*syncgroup.Response).ErrorCode); refusal {
	case 0, kafka.UnknownMemberId, kafka.GroupIdNotFound:
		return nil
	default:
		return refusal
	}
}
