package screening_test

import (
	"fmt"
	"net"
	"testing"

	"github.com/segmentio/kafka-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

func newCluster(t *testing.T, options ...kfake.Opt) *kfake.Cluster {
	cluster, err := kfake.NewCluster(options...)
	require.NoError(t, err)
	t.Cleanup(cluster.Close)
	return cluster
}

// check returns what `ladder check` says of a deployment that has only its brokers yet.
func check(t *testing.T, brokers string, more ...settings) string {
	only := settings{"redis.url": "", "postgres.url": "", "kafka.brokers": brokers, "kafka.group": group}
	return stagetest.NewDeployment(t, "v6", append(more, only)...).Run("check").Stdout
}

// misadvertised makes a broker give out another port than the one that it listens on.
type misadvertised struct {
	net.Listener
	port int
}

func (m misadvertised) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: m.port} }

func TestCheckGoesToTheAddressThatABrokerAdvertises(t *testing.T) {
	t.Parallel()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	port := backendtest.DeadPort(t)
	newCluster(t, kfake.NumBrokers(1), kfake.ListenFn(func(string, string) (net.Listener, error) { return misadvertised{listener, port}, nil }))
	assert.Regexp(t, fmt.Sprintf(`FAIL  kafka +broker 0 advertises 127.0.0.1:%d, which cannot be reached`, port), check(t, listener.Addr().String()))
}

func TestCheckTriesEachPermissionThatScreeningNeeds(t *testing.T) {
	t.Parallel()
	allow := func(resource kmsg.ACLResourceType, name string, operation kmsg.ACLOperation) kfake.ACL {
		return kfake.ACL{Resource: resource, Name: name, Pattern: kmsg.ACLResourcePatternTypeLiteral, Operation: operation, Allow: true}
	}
	read, write := allow(kmsg.ACLResourceTypeTopic, topic, kmsg.ACLOperationRead), allow(kmsg.ACLResourceTypeTopic, topic, kmsg.ACLOperationWrite)
	join := allow(kmsg.ACLResourceTypeGroup, group, kmsg.ACLOperationRead)
	for want, granted := range map[string][]kfake.ACL{
		`ok    kafka .*partitions: 2`:                         {read, write, join},
		`FAIL  kafka +the brokers refuse topic .*\[29\]`:      {join},
		`FAIL  kafka .*cannot read: .*\[29\]`:                 {write, join},
		`FAIL  kafka .*cannot write: .*\[29\]`:                {read, join},
		`FAIL  kafka +cannot use the consumer group .*\[30\]`: {read, write},
	} {
		cluster := newCluster(t, kfake.NumBrokers(1), kfake.SeedTopics(2, topic),
			kfake.EnableSASL(), kfake.EnableACLs(), kfake.User("PLAIN", "ladder", "sesame", granted...))
		login := settings{"kafka.sasl.mechanism": "plain", "kafka.sasl.username": "ladder", "kafka.sasl.password": "sesame"}
		assert.Regexp(t, want, check(t, cluster.ListenAddrs()[0], login))
	}
}

func TestCheckFindsAGroupThatMayBeSeenButNotJoined(t *testing.T) {
	t.Parallel()
	cluster := newCluster(t, kfake.NumBrokers(1))
	cluster.ControlKey(kmsg.SyncGroup.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		response := request.ResponseKind().(*kmsg.SyncGroupResponse)
		response.ErrorCode = int16(kafka.GroupAuthorizationFailed)
		return response, nil, true
	})
	assert.Regexp(t, `FAIL  kafka +cannot use the consumer group .*\[30\]`, check(t, cluster.ListenAddrs()[0]))
}

func TestCheckLeavesARunningGroupAndItsTopicAlone(t *testing.T) {
	b := newBroker(t).up()
	s := start(t, b.settings())
	s.Play("Mei", 80, 30)
	state := func() (generation int32, messages int64) {
		stable, err := b.WaitGroupStable(t.Context(), group, 1)
		require.NoError(t, err)
		for _, partition := range b.PartitionInfos(topic) {
			messages += partition.HighWatermark
		}
		return stable.Epoch, messages
	}
	backendtest.Until(t, "no sweep has anything to send", func() bool {
		return count(t, s.Deployment, "SELECT count(*) FROM screening_cursors JOIN leaderboard_registry ON id = game AND head = settled") == 1
	})
	generation, messages := state()
	assert.Regexp(t, `ok    kafka `, s.Run("check").Stdout)
	generationAfter, messagesAfter := state()
	assert.Equal(t, generation, generationAfter)
	assert.Equal(t, messages, messagesAfter)
}

func TestATopicGetsThreeReplicasWhereItCan(t *testing.T) {
	t.Parallel()
	for brokers, replicas := range map[int]int{2: 2, 4: 3} {
		cluster := newCluster(t, kfake.NumBrokers(brokers))
		asked := make(chan int16, 1)
		cluster.ControlKey(kmsg.CreateTopics.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
			cluster.DropControl()
			asked <- request.(*kmsg.CreateTopicsRequest).Topics[0].ReplicationFactor
			return nil, nil, false
		})
		s := stagetest.Start(t, "v6", stagetest.Screened, settings{"kafka.brokers": cluster.ListenAddrs()[0]})
		s.Play("Mei", 80, 30)
		assert.EqualValues(t, replicas, <-asked)
		assert.Regexp(t, fmt.Sprintf(`ok    kafka .*replicas: %d`, replicas), s.Run("check").Stdout)
		s.Stop()
	}
}

func TestCheckWarnsOfATopicWithTooFewReplicas(t *testing.T) {
	t.Parallel()
	cluster := newCluster(t, kfake.NumBrokers(3))
	client := &kafka.Client{Addr: kafka.TCP(cluster.ListenAddrs()...), Transport: &kafka.Transport{}}
	_, err := client.CreateTopics(t.Context(), &kafka.CreateTopicsRequest{Topics: []kafka.TopicConfig{{Topic: topic, NumPartitions: 1, ReplicationFactor: 1}}})
	require.NoError(t, err)
	assert.Regexp(t, `warn  kafka .*replicas: 1; give it 3`, check(t, cluster.ListenAddrs()[0]))
}
