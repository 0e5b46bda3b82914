package backend

import (
	"net/http"
	"sync/atomic"
	"time"
)

// Meters count what one instance has done since it started. Every part adds to the same Meters.
type Meters struct {
	Submissions atomic.Int64 // scores made durable
	Waiting     atomic.Int64 // scores that are queued for the log right now
	Backlog     atomic.Int64 // records in the journal that PostgreSQL does not have yet

	Unavailable atomic.Int64 // requests that were answered 500 or 503
	Rollbacks   atomic.Int64 // times that a game's log was found to have lost records

	Watchers   atomic.Int64 // open streams
	Deliveries atomic.Int64 // messages written to them
	Dropped    atomic.Int64 // messages that a slow watcher was spared
	Refused    atomic.Int64 // streams turned away at the cap

	Appends   Timer // batches written to the log
	Copies    Timer // from the journal to PostgreSQL
	RankCalls Timer // round trips to Redis; an item is a player written or a query answered
	Hints     Timer // notices from other instances, and how long each took to arrive
}

// Timer sums up calls that each handled some items.
type Timer struct {
	Calls, Items, Nanoseconds atomic.Int64
}

// Observe adds one call.
func (t *Timer) Observe(items int, took time.Duration) {
	t.Calls.Add(1)
	t.Items.Add(int64(items))
	t.Nanoseconds.Add(int64(took))
}

// Metrics shows the meters: to Prometheus as an http.Handler, and to people as Performance.
type Metrics interface {
	http.Handler
	Performance() Performance
}

// Performance is one instance's load. Rates and means are over the last five seconds.
type Performance struct {
	SubmissionsPerSecond float64 `json:"submissions_per_second"`
	WriteQueueLength     int64   `json:"write_queue_length"`
	FlushesPerSecond     float64 `json:"flushes_per_second"`
	FlushSize            float64 `json:"flush_size"`
	FlushLatency         float64 `json:"flush_latency_ms"`
	CopySize             float64 `json:"copy_size"`

	RedisLatency   float64 `json:"redis_latency_ms"`
	RedisBatchSize float64 `json:"redis_batch_size"`
	PubSubLatency  float64 `json:"pubsub_latency_ms"`

	Connections         int64        `json:"sse_connections"`
	Groups              []WatchGroup `json:"sse_groups"`
	DeliveriesPerSecond float64      `json:"deliveries_per_second"`
	DroppedMessages     int64        `json:"dropped_messages"`
	RefusedConnections  int64        `json:"refused_connections"`
}
