package social

import (
	"slices"
	"sync"
	"time"
)

// latencyBounds are in milliseconds.
var latencyBounds = [...]float64{0.5, 1, 2, 5, 10, 25, 50, 100, 250, 1000}

// stats counts the boards that were served.
type stats struct {
	mu           sync.Mutex
	served, hits int64
	total        float64 // milliseconds
	slowest      float64
	counts       [len(latencyBounds) + 1]int64
}

func (s *stats) observe(hit bool, took time.Duration) {
	milliseconds := took.Seconds() * 1000
	bucket, _ := slices.BinarySearch(latencyBounds[:], milliseconds)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts[bucket]++
	s.total += milliseconds
	s.slowest = max(s.slowest, milliseconds)
	s.served++
	if hit {
		s.hits++
	}
}

// percentile returns the bound of the bucket that a share of all boards fall within.
func (s *stats) percentile(share float64) float64 {
	var within int64
	for i, bound := range latencyBounds {
		within += s.counts[i]
		if float64(within) >= share*float64(s.served) {
			return bound
		}
	}
	return s.slowest
}

// Stats returns this instance's figures.
func (s *Service) Stats() Stats { return s.stats.report() }

func (s *stats) report() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	report := Stats{Hits: s.hits, Misses: s.served - s.hits}
	if s.served > 0 {
		report.HitRate = float64(s.hits) / float64(s.served)
		report.Latency = Latencies{Count: s.served, Mean: s.total / float64(s.served), P50: s.percentile(0.5), P99: s.percentile(0.99)}
	}
	for i, bound := range latencyBounds {
		report.Latency.Buckets = append(report.Latency.Buckets, LatencyBucket{UpTo: &bound, Count: s.counts[i]})
	}
	report.Latency.Buckets = append(report.Latency.Buckets, LatencyBucket{Count: s.counts[len(latencyBounds)]})
	return report
}

// Stats says how one instance has served friends' boards since it started.
type Stats struct {
	Hits    int64     `json:"hits"`
	Misses  int64     `json:"misses"`
	HitRate float64   `json:"hit_rate"`
	Latency Latencies `json:"latency"`
}

// Latencies is a histogram in milliseconds. A percentile is the bound of the bucket that it falls in.
type Latencies struct {
	Count   int64           `json:"count"`
	Mean    float64         `json:"mean_ms"`
	P50     float64         `json:"p50_ms"`
	P99     float64         `json:"p99_ms"`
	Buckets []LatencyBucket `json:"buckets"`
}

// LatencyBucket counts the calls that were too slow for the bucket before it. The last has no bound.
type LatencyBucket struct {
	UpTo  *float64 `json:"up_to_ms"`
	Count int64    `json:"count"`
}
