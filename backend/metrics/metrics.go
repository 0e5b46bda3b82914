// Package metrics shows an instance's meters to the organiser, as recent rates, and to Prometheus.
package metrics

import (
	"context"
	"math"
	"sync"
	"time"

	"ladder/backend"
	"ladder/backend/lib/batch"
	"ladder/backend/live"
)

// window is how many samples a rate is taken over.
const window = 5

// Service implements backend.Metrics.
type Service struct {
	meters *backend.Meters
	live   *live.Hub
	prometheusHandler

	mu      sync.Mutex
	samples []sample // oldest first
}

// sample is the counters at one moment.
type sample struct {
	at                                time.Time
	submissions, deliveries           int64
	appends, copies, rankCalls, hints tally
}

type tally struct{ calls, items, nanoseconds int64 }

func tallyOf(t *backend.Timer) tally {
	return tally{t.Calls.Load(), t.Items.Load(), t.Nanoseconds.Load()}
}

func (t tally) since(old tally) tally {
	return tally{t.calls - old.calls, t.items - old.items, t.nanoseconds - old.nanoseconds}
}

func (t tally) batchSize() float64    { return ratio(float64(t.items), float64(t.calls)) }
func (t tally) milliseconds() float64 { return ratio(float64(t.nanoseconds)/1e6, float64(t.calls)) }

func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return math.Round(a/b*1000) / 1000
}

// New starts measuring from now.
func New(meters *backend.Meters, live *live.Hub) *Service {
	s := &Service{meters: meters, live: live}
	s.samples = []sample{s.sample()}
	s.prometheusHandler = newPrometheusHandler(meters, s.groups)
	return s
}

func (s *Service) sample() sample {
	m := s.meters
	return sample{
		time.Now(), m.Submissions.Load(), m.Deliveries.Load(),
		tallyOf(&m.Appends), tallyOf(&m.Copies), tallyOf(&m.RankCalls), tallyOf(&m.Hints),
	}
}

func (s *Service) groups() []live.WatchGroup {
	if s.live == nil {
		return []live.WatchGroup{}
	}
	return append([]live.WatchGroup{}, s.live.Groups()...)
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

// Performance implements backend.Metrics.
func (s *Service) Performance() Performance {
	s.mu.Lock()
	old := s.samples[0]
	s.mu.Unlock()
	now, m := s.sample(), s.meters
	seconds := max(now.at.Sub(old.at).Seconds(), 1)
	appends, copies, rankCalls := now.appends.since(old.appends), now.copies.since(old.copies), now.rankCalls.since(old.rankCalls)
	return Performance{
		SubmissionsPerSecond: ratio(float64(now.submissions-old.submissions), seconds),
		WriteQueueLength:     m.Backlog.Load() + m.Waiting.Load(),
		FlushesPerSecond:     ratio(float64(appends.calls), seconds),
		FlushSize:            appends.batchSize(),
		FlushLatency:         appends.milliseconds(),
		CopySize:             copies.batchSize(),
		RedisLatency:         rankCalls.milliseconds(),
		RedisBatchSize:       rankCalls.batchSize(),
		PubSubLatency:        now.hints.since(old.hints).milliseconds(),
		Connections:          m.Watchers.Load(),
		Groups:               s.groups(),
		DeliveriesPerSecond:  ratio(float64(now.deliveries-old.deliveries), seconds),
		DroppedMessages:      m.Dropped.Load(),
		RefusedConnections:   m.Refused.Load(),
	}
}
