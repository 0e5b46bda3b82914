// Package metrics shows an instance's meters to the organiser, as recent rates, and to Prometheus.
package metrics

import (
	"context"
	"math"
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"ladder/backend"
	"ladder/backend/lib/batch"
	"ladder/backend/live"
)

// window is how many samples a rate is taken over.
const window = 5

// Service samples the meters. As an http.Handler it serves /metrics.
type Service struct {
	meters   *backend.Meters
	live     *live.Hub // nil at a stage that has no streams
	registry *prometheus.Registry
	exporter http.Handler

	mu      sync.Mutex
	samples []sample // oldest first
}

// sample is the counters at one moment.
type sample struct {
	at                                time.Time
	submissions, deliveries           int64
	appends, copies, rankCalls, hints tally
}

// tally is a backend.Timer at one moment.
type tally struct{ calls, items, nanoseconds int64 }

func tallyOf(t *backend.Timer) tally {
	return tally{t.Calls.Load(), t.Items.Load(), t.Nanoseconds.Load()}
}

func (t tally) since(old tally) tally {
	return tally{t.calls - old.calls, t.items - old.items, t.nanoseconds - old.nanoseconds}
}

func (t tally) batchSize() float64    { return ratio(float64(t.items), float64(t.calls)) }
func (t tally) milliseconds() float64 { return ratio(float64(t.nanoseconds)/1e6, float64(t.calls)) }

// ratio is rounded to three decimals, and is 0 if b is.
func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return math.Round(a/b*1000) / 1000
}

// New starts measuring from now.
func New(meters *backend.Meters, live *live.Hub) *Service {
	s := &Service{meters: meters, live: live, registry: prometheus.NewRegistry()}
	s.samples = []sample{s.sample()}
	s.exporter = promhttp.HandlerFor(s.registry, promhttp.HandlerOpts{})
	s.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	s.onScrape(s.reportMeters)
	return s
}

func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.exporter.ServeHTTP(w, r) }

func (s *Service) sample() sample {
	m := s.meters
	return sample{
		time.Now(), m.Submissions.Load(), m.Deliveries.Load(),
		tallyOf(&m.Appends), tallyOf(&m.Copies), tallyOf(&m.RankCalls), tallyOf(&m.Hints),
	}
}

func (s *Service) audiences() []live.Audience {
	if s.live == nil {
		return []live.Audience{}
	}
	return s.live.Audiences()
}

// Run takes a sample every second until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	return batch.Every(ctx, time.Second, "sample the meters", func(context.Context) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.samples = append(s.samples[max(0, len(s.samples)-window+1):], s.sample())
		return nil
	})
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

	Connections         int64           `json:"sse_connections"`
	Groups              []live.Audience `json:"sse_groups"`
	DeliveriesPerSecond float64         `json:"deliveries_per_second"`
	DroppedMessages     int64           `json:"dropped_messages"`
	RefusedConnections  int64           `json:"refused_connections"`
}

// Performance compares the meters with the oldest sample.
func (s *Service) Performance() Performance {
	s.mu.Lock()
	old := s.samples[0]
	s.mu.Unlock()
	now := s.sample()
	m := s.meters
	seconds := max(now.at.Sub(old.at).Seconds(), 1)
	appends := now.appends.since(old.appends)
	rankCalls := now.rankCalls.since(old.rankCalls)
	return Performance{
		SubmissionsPerSecond: ratio(float64(now.submissions-old.submissions), seconds),
		WriteQueueLength:     m.Backlog.Load() + m.Waiting.Load(),
		FlushesPerSecond:     ratio(float64(appends.calls), seconds),
		FlushSize:            appends.batchSize(),
		FlushLatency:         appends.milliseconds(),
		CopySize:             now.copies.since(old.copies).batchSize(),
		RedisLatency:         rankCalls.milliseconds(),
		RedisBatchSize:       rankCalls.batchSize(),
		PubSubLatency:        now.hints.since(old.hints).milliseconds(),
		Connections:          m.Watchers.Load(),
		Groups:               s.audiences(),
		DeliveriesPerSecond:  ratio(float64(now.deliveries-old.deliveries), seconds),
		DroppedMessages:      m.Dropped.Load(),
		RefusedConnections:   m.Refused.Load(),
	}
}
