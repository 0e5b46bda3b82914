package local

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"

	"github.com/twmb/franz-go/pkg/kfake"
)

// BrokerAddress is what Broker.Dial is asked for. Nothing on the machine listens there.
const BrokerAddress = "localhost:9092"

// Broker speaks Kafka's protocol inside this process. It opens no socket, so nobody else can reach it.
type Broker struct {
	network kfake.VirtualNetwork
	cluster *kfake.Cluster
	claim   *os.File
}

// StartBroker runs a broker with its files in dir/kafka, and a topic that keeps messages for ten minutes.
func StartBroker(dir, topic string, partitions int) (*Broker, error) {
	h, err := openHome(dir, "kafka")
	if err != nil {
		return nil, err
	}
	claim, err := h.claim()
	if err != nil {
		return nil, err
	}
	b := &Broker{claim: claim}
	data := h.file("data")
	// The group's last member was an earlier run of this process, which the group would wait for.
	err = b.open(data, filepath.Join(data, "session_state.json"), topic, partitions)
	if err != nil {
		// The messages only point at the log, from which they are sent again.
		slog.Warn("the private broker's files are damaged; starting it empty", "error", err)
		err = b.open(data, data, topic, partitions)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("start the private broker in %s: %w", h.path, err), b.claim.Close())
	}
	return b, nil
}

// open starts the cluster on the directory data, after removing the path discard.
func (b *Broker) open(data, discard, topic string, partitions int) (err error) {
	if err := os.RemoveAll(discard); err != nil {
		return err
	}
	b.cluster, err = kfake.NewCluster(kfake.Ports(9092), kfake.ListenFn(b.network.Listen), kfake.DataDir(data))
	if err != nil || b.cluster.TopicInfo(topic) != nil {
		return err
	}
	err = b.cluster.CreateTopic(topic, int32(partitions), map[string]string{"retention.ms": "600000", "segment.bytes": "8388608"})
	if err != nil {
		b.cluster.Close()
	}
	return err
}

// Dial connects to the broker.
func (b *Broker) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	return b.network.DialContext(ctx, network, address)
}

// Trim drops the messages that have expired, which kfake does not do by itself once it has been restarted.
func (b *Broker) Trim(context.Context) error {
	b.cluster.ApplyRetention()
	return nil
}

// Stop saves the broker's state and gives up its directory.
func (b *Broker) Stop() error {
	b.cluster.Close()
	return b.claim.Close()
}
