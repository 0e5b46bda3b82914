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
	mu      sync.Mutex
	hits    int64
	total   float64 // milliseconds
	slowest float64
	counts  [len(latencyBounds) + 1]int64
}

func (s *stats) observe(hit bool, took time.Duration) {
	milliseconds := took.Seconds() * 1000
	bucket, _ := slices.BinarySearch(latencyBounds[:], milliseconds)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts[bucket]++
	s.total, s.slowest = s.total+milliseconds, max(s.slowest, milliseconds)
	if hit {
		s.hits++
	}
}

// percentile returns the bound of the bucket that a share of all boards fall within.
func (s *stats) percentile(share float64, count int64) float64 {
	var within int64
	for i, bound := range latencyBounds {
		if within += s.counts[i]; float64(within) >= share*float64(count) {
			return bound
		}
	}
	return s.slowest
}

// Stats implements backend.Friends.
func (s *Service) Stats() Stats {
	s.stats.mu.Lock()
	defer s.stats.mu.Unlock()
	latency := Latencies{Buckets: make([]LatencyBucket, len(s.stats.counts))}
	for i, count := range s.stats.counts {
		latency.Buckets[i].Count, latency.Count = count, latency.Count+count
		if i < len(latencyBounds) {
			latency.Buckets[i].UpTo = new(latencyBounds[i])
		}
	}
	summary := Stats{Hits: s.stats.hits, Misses: latency.Count - s.stats.hits}
	if count := latency.Count; count > 0 {
		summary.HitRate, latency.Mean = float64(summary.Hits)/float64(count), s.stats.total/float64(count)
		latency.P50, latency.P99 = s.stats.percentile(0.5, count), s.stats.percentile(0.99, count)
	}
	summary.Latency = latency
	return summary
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
