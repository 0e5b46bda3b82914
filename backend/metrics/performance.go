package metrics

import "ladder/backend/live"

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

	Connections         int64             `json:"sse_connections"`
	Groups              []live.WatchGroup `json:"sse_groups"`
	DeliveriesPerSecond float64           `json:"deliveries_per_second"`
	DroppedMessages     int64             `json:"dropped_messages"`
	RefusedConnections  int64             `json:"refused_connections"`
}
