// Package kafka is screening's queue, on one Kafka topic and one consumer group.
package kafka

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/sasl"
	"github.com/segmentio/kafka-go/sasl/plain"
	"github.com/segmentio/kafka-go/sasl/scram"

	"ladder/backend/screening"
)

const (
	clientID    = "ladder"
	callTimeout = 5 * time.Second
	// metadataTTL bounds how long brokers that are back, or a leader that has moved, go unnoticed.
	metadataTTL = 3 * time.Second
)

// Options say which cluster to use, and how.
type Options struct {
	Brokers      []string
	Topic, Group string
	Partitions   int // of a topic that has to be created
	TLS          *tls.Config
	// Mechanism is empty, plain, scram-sha-256 or scram-sha-512.
	Mechanism, Username, Password string
	// Dial replaces the network, if it is not nil.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// Queue delivers each message at least once, to one instance of the group.
type Queue struct {
	options   Options
	transport *kafka.Transport
	client    *kafka.Client
	writer    *kafka.Writer
	dialer    *kafka.Dialer // for the group's coordinator

	creating  sync.Mutex
	creations int // how often the topic was found missing
}

// New makes no connection yet, so it works while the brokers are down.
func New(options Options) (*Queue, error) {
	mechanism, err := options.mechanism()
	if err != nil {
		return nil, fmt.Errorf("kafka.sasl: %w", err)
	}
	q := &Queue{options: options}
	q.transport = &kafka.Transport{
		Dial: options.Dial, TLS: options.TLS, SASL: mechanism, ClientID: clientID, DialTimeout: callTimeout,
		MetadataTTL: metadataTTL, MetadataTopics: []string{options.Topic},
	}
	q.dialer = &kafka.Dialer{DialFunc: options.Dial, TLS: options.TLS, SASLMechanism: mechanism, ClientID: clientID, Timeout: callTimeout}
	q.client = &kafka.Client{Addr: kafka.TCP(options.Brokers...), Transport: q.transport, Timeout: callTimeout}
	q.writer = &kafka.Writer{
		Addr: q.client.Addr, Transport: q.transport, Topic: options.Topic, Balancer: kafka.Murmur2Balancer{},
		RequiredAcks: kafka.RequireAll, BatchSize: 2000, BatchTimeout: time.Millisecond,
		MaxAttempts: 2, ReadTimeout: callTimeout, WriteTimeout: callTimeout,
	}
	return q, nil
}

func (o *Options) mechanism() (sasl.Mechanism, error) {
	switch o.Mechanism {
	case "":
		return nil, nil
	case "plain":
		return plain.Mechanism{Username: o.Username, Password: o.Password}, nil
	case "scram-sha-256":
		return scram.Mechanism(scram.SHA256, o.Username, o.Password)
	case "scram-sha-512":
		return scram.Mechanism(scram.SHA512, o.Username, o.Password)
	default:
		return nil, fmt.Errorf("there is no mechanism %q", o.Mechanism)
	}
}

// Send returns once every replica has the messages.
func (q *Queue) Send(ctx context.Context, messages []screening.Message) error {
	if _, err := q.ensureTopic(ctx); err != nil {
		return err
	}
	outgoing := make([]kafka.Message, len(messages))
	for i, message := range messages {
		outgoing[i] = kafka.Message{Key: message.Key, Value: message.Value}
	}
	return q.writer.WriteMessages(ctx, outgoing...)
}

// Close closes the connections. Consume must have returned.
func (q *Queue) Close() error {
	closeSoon(q.writer)
	q.transport.CloseIdleConnections()
	return nil
}

// closeSoon leaves a close to finish by itself if brokers that do not answer hold it up.
func closeSoon(closer io.Closer) {
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		_ = closer.Close() // whatever was not delivered is sent again
	}()
	select {
	case <-closed:
	case <-time.After(2 * time.Second):
	}
}
