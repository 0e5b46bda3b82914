package screening_test

import (
	"net"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/segmentio/kafka-go"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"

	"ladder/configs"
)

var topic = configs.Default().Kafka.Topic

const group = "screeners"

// broker is a Kafka broker on loopback that a test can kill. It keeps its port meanwhile, so that no
// other program takes it, and comes back with nothing stored.
type broker struct {
	*kfake.Cluster
	t    *testing.T
	port net.Listener
	life atomic.Pointer[life]
}

// life is the port as one run of the broker sees it.
type life struct {
	net.Listener
	clients chan net.Conn
	over    chan struct{}
	end     sync.Once
}

func (l *life) Accept() (net.Conn, error) {
	select {
	case conn := <-l.clients:
		return conn, nil
	case <-l.over:
		return nil, net.ErrClosed
	}
}

func (l *life) Close() error {
	l.end.Do(func() { close(l.over) })
	return nil
}

// newBroker returns a broker that is down.
func newBroker(t *testing.T) *broker {
	port, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { port.Close() })
	b := &broker{t: t, port: port}
	go func() {
		for conn, err := port.Accept(); err == nil; conn, err = port.Accept() {
			l := b.life.Load()
			if l == nil {
				conn.Close()
				continue
			}
			select {
			case l.clients <- conn:
			case <-l.over:
				conn.Close()
			}
		}
	}()
	t.Cleanup(func() {
		if b.Cluster != nil {
			b.Close()
		}
	})
	return b
}

func (b *broker) up(options ...kfake.Opt) *broker {
	l := &life{Listener: b.port, clients: make(chan net.Conn), over: make(chan struct{})}
	var err error
	b.Cluster, err = kfake.NewCluster(append(options, kfake.NumBrokers(1),
		kfake.ListenFn(func(string, string) (net.Listener, error) { return l, nil }))...)
	require.NoError(b.t, err)
	b.life.Store(l)
	return b
}

func (b *broker) settings() settings {
	return settings{"kafka.brokers": b.port.Addr().String(), "kafka.group": group}
}

func (b *broker) awaitMembers(members int) {
	_, err := b.WaitGroupStable(b.t.Context(), group, members)
	require.NoError(b.t, err)
}

// inject writes values to the topic, each to the next partition.
func (b *broker) inject(values ...string) {
	writer := &kafka.Writer{Addr: b.port.Addr(), Topic: topic, BatchSize: 1, RequiredAcks: kafka.RequireAll, Transport: &kafka.Transport{}}
	defer writer.Close()
	for _, value := range values {
		require.NoError(b.t, writer.WriteMessages(b.t.Context(), kafka.Message{Value: []byte(value)}))
	}
}
