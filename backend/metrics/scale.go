package metrics

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"

	"ladder/backend/boards"
	"ladder/backend/shards"
)

// WatchShards adds each shard's load, and their balance, to /metrics.
func (s *Service) WatchShards(shards *shards.Mover) {
	describe := func(name, help string) *prometheus.Desc {
		return prometheus.NewDesc("ladder_shard_"+name, help, []string{"shard"}, nil)
	}
	up, partitions := describe("up", "Whether the shard answers."), describe("partitions", "Games, or parts of them, on the shard.")
	bytes, operations := describe("memory_bytes", "Memory that its Redis uses."), describe("operations_per_second", "Commands that its Redis runs.")
	balance := prometheus.NewDesc("ladder_shard_balance", "Mean memory use of the shards over the largest; 1 is even.", nil, nil)
	s.Registry.MustRegister(unchecked(func(metrics chan<- prometheus.Metric) {
		report, err := shards.List(context.Background())
		if err != nil {
			return
		}
		metrics <- prometheus.MustNewConstMetric(balance, prometheus.GaugeValue, report.Balance)
		for _, shard := range report.Shards {
			if shard.Drained && shard.Partitions == 0 {
				continue // retired, and so no cause for an alert
			}
			answers := map[bool]int64{true: 1}[shard.Problem == ""]
			for desc, value := range map[*prometheus.Desc]int64{
				up: answers, partitions: int64(shard.Partitions), bytes: shard.Bytes, operations: shard.OpsPerSecond,
			} {
				metrics <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), shard.ID)
			}
		}
	}))
}

// WatchRegions adds to /metrics how the reads of each regional board were answered.
func (s *Service) WatchRegions(regional *boards.Service) {
	reads := prometheus.NewDesc("ladder_region_reads_total", "Reads of regional boards: kept, or a hit or miss of the cache.",
		[]string{"region", "dimension", "result"}, nil)
	s.Registry.MustRegister(unchecked(func(metrics chan<- prometheus.Metric) {
		for _, use := range regional.RegionUse() {
			for result, count := range map[string]int64{"kept": use.Kept, "hit": use.Hits, "miss": use.Misses} {
				metrics <- prometheus.MustNewConstMetric(reads, prometheus.CounterValue, float64(count), use.Region, string(use.Dimension), result)
			}
		}
	}))
}

// unchecked is a collector that is not run when it is registered.
type unchecked func(chan<- prometheus.Metric)

func (unchecked) Describe(chan<- *prometheus.Desc) {}

func (u unchecked) Collect(metrics chan<- prometheus.Metric) { u(metrics) }
