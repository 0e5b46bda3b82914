package metrics

import (
	"github.com/prometheus/client_golang/prometheus"

	"ladder/backend/social"
)

// WatchFriends adds to /metrics how long friends' boards take, and how often the cache has them.
func (s *Service) WatchFriends(friends *social.Service) {
	seconds := prometheus.NewDesc("ladder_friend_board_seconds", "Time taken to serve a friends' board.", nil, nil)
	reads := prometheus.NewDesc("ladder_friend_board_reads_total", "Friends' boards served: a hit or miss of the cache.", []string{"result"}, nil)
	s.Registry.MustRegister(prometheus.CollectorFunc(func(metrics chan<- prometheus.Metric) {
		stats := friends.Stats()
		var count uint64
		buckets := map[float64]uint64{}
		for _, bucket := range stats.Latency.Buckets {
			if count += uint64(bucket.Count); bucket.UpTo != nil {
				buckets[*bucket.UpTo/1000] = count
			}
		}
		metrics <- prometheus.MustNewConstHistogram(seconds, count, stats.Latency.Mean*float64(count)/1000, buckets)
		metrics <- prometheus.MustNewConstMetric(reads, prometheus.CounterValue, float64(stats.Hits), "hit")
		metrics <- prometheus.MustNewConstMetric(reads, prometheus.CounterValue, float64(stats.Misses), "miss")
	}))
}
