package metrics

import (
	"context"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/follower"
	"ladder/backend/screening"
	"ladder/backend/shards"
	"ladder/backend/social"
)

// screeningTimeout keeps a database that does not answer from costing a scrape its other figures.
const screeningTimeout = 5 * time.Second

// scrape takes the figures for one request to /metrics. Labels are given as names and values in turn.
type scrape chan<- prometheus.Metric

func (out scrape) gauge(name, help string, value float64, labels ...string) {
	out <- prometheus.MustNewConstMetric(describe(name, help, labels...), prometheus.GaugeValue, value)
}

func (out scrape) counter(name, help string, value float64, labels ...string) {
	out <- prometheus.MustNewConstMetric(describe(name, help, labels...), prometheus.CounterValue, value)
}

func (out scrape) timer(name, what string, t *backend.Timer) {
	out.counter(name+"_total", "Number of "+what+".", float64(t.Calls.Load()))
	out.counter(name+"_items_total", "Items carried by "+what+".", float64(t.Items.Load()))
	out.counter(name+"_seconds_total", "Time taken by "+what+".", float64(t.Nanoseconds.Load())/1e9)
}

func describe(name, help string, labels ...string) *prometheus.Desc {
	byName := prometheus.Labels{}
	for pair := range slices.Chunk(labels, 2) {
		byName[pair[0]] = pair[1]
	}
	return prometheus.NewDesc("ladder_"+name, help, nil, byName)
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// collector describes nothing in advance. prometheus.CollectorFunc does, by running as it is registered,
// which would make the server's start wait for the stores.
type collector func(scrape)

func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(out chan<- prometheus.Metric) { c(out) }

func (s *Service) onScrape(report collector) { s.registry.MustRegister(report) }

func (s *Service) reportMeters(out scrape) {
	m := s.meters
	out.counter("submissions_total", "Scores made durable.", float64(m.Submissions.Load()))
	out.counter("requests_failed_total", "Requests that were answered 500 or 503.", float64(m.Unavailable.Load()))
	out.counter("requests_limited_total", "Requests that were answered 429.", float64(m.Limited.Load()))
	out.counter("log_rollbacks_total", "Times that a game's log was found to have lost records.", float64(m.Rollbacks.Load()))
	for reason, count := range map[string]int64{
		"invalid": m.InvalidCredentials.Load(), "expired": m.ExpiredCredentials.Load(), "forbidden": m.ForbiddenCredentials.Load(),
	} {
		out.counter("credentials_failed_total", "Requests that were refused for their credential.", float64(count), "reason", reason)
	}
	out.gauge("intake_waiting", "Scores queued for the log.", float64(m.Waiting.Load()))
	out.gauge("journal_backlog", "Records in the journal that PostgreSQL does not have yet.", float64(m.Backlog.Load()))
	out.timer("log_appends", "batches appended to the log", &m.Appends)
	out.timer("journal_copies", "copies from the journal to PostgreSQL", &m.Copies)
	out.timer("redis_calls", "round trips to Redis", &m.RankCalls)
	out.timer("pubsub_messages", "messages from other instances", &m.Hints)
	out.gauge("stream_connections", "Open streams.", float64(m.Watchers.Load()))
	out.counter("stream_deliveries_total", "Messages written to streams.", float64(m.Deliveries.Load()))
	out.counter("stream_dropped_total", "Messages that slow watchers were spared.", float64(m.Dropped.Load()))
	out.counter("stream_refused_total", "Streams turned away at the cap.", float64(m.Refused.Load()))
	for _, a := range s.audiences() {
		out.gauge("stream_watchers", "Open streams by board.", float64(a.Watchers), "game", a.GameID, "dimension", string(a.Dimension))
	}
}

// WatchHealth adds to /metrics whether each game's boards can be served.
func (s *Service) WatchHealth(games *follower.Service) {
	s.onScrape(func(out scrape) {
		for gameID, problem := range games.Health(context.Background()) {
			out.gauge("board_up", "Whether a read of the game's boards succeeds on this instance.", oneIf(problem == nil), "game", gameID)
		}
	})
}

// WatchShards adds each shard's load, and their balance, to /metrics.
func (s *Service) WatchShards(mover *shards.Mover) {
	s.onScrape(func(out scrape) {
		report, err := mover.List(context.Background())
		if err != nil {
			return
		}
		out.gauge("shard_balance", "Mean memory use of the shards over the largest; 1 is even.", report.Balance)
		for _, shard := range report.Shards {
			if shard.Drained && shard.Partitions == 0 {
				continue // retired, and so no cause for an alert
			}
			out.gauge("shard_up", "Whether the shard answers.", oneIf(shard.Problem == ""), "shard", shard.ID)
			out.gauge("shard_partitions", "Games, or parts of them, on the shard.", float64(shard.Partitions), "shard", shard.ID)
			out.gauge("shard_memory_bytes", "Memory that its Redis uses.", float64(shard.Bytes), "shard", shard.ID)
			out.gauge("shard_operations_per_second", "Commands that its Redis runs.", float64(shard.OpsPerSecond), "shard", shard.ID)
		}
	})
}

// WatchRegions adds to /metrics how the reads of each regional board were answered.
func (s *Service) WatchRegions(regional *boards.Service) {
	s.onScrape(func(out scrape) {
		for _, use := range regional.RegionUse() {
			for result, count := range map[string]int64{"kept": use.Kept, "hit": use.Hits, "miss": use.Misses} {
				out.counter("region_reads_total", "Reads of regional boards: kept, or a hit or miss of the cache.", float64(count),
					"region", use.Region, "dimension", string(use.Dimension), "result", result)
			}
		}
	})
}

// WatchFriends adds to /metrics how long friends' boards take, and how often the cache has them.
func (s *Service) WatchFriends(friends *social.Service) {
	s.onScrape(func(out scrape) {
		stats := friends.Stats()
		var count uint64
		buckets := map[float64]uint64{}
		for _, bucket := range stats.Latency.Buckets {
			count += uint64(bucket.Count)
			if bucket.UpTo != nil {
				buckets[*bucket.UpTo/1000] = count
			}
		}
		seconds := describe("friend_board_seconds", "Time taken to serve a friends' board.")
		out <- prometheus.MustNewConstHistogram(seconds, count, stats.Latency.Mean*float64(count)/1000, buckets)
		for result, reads := range map[string]int64{"hit": stats.Hits, "miss": stats.Misses} {
			out.counter("friend_board_reads_total", "Friends' boards served: a hit or miss of the cache.", float64(reads), "result", result)
		}
	})
}

// WatchScreening adds the figures of the anti-cheat pipeline to /metrics.
func (s *Service) WatchScreening(review *screening.Service) {
	s.onScrape(func(out scrape) {
		ctx, cancel := context.WithTimeout(context.Background(), screeningTimeout)
		defer cancel()
		stats, err := review.Stats(ctx, "")
		if err != nil {
			return
		}
		for outcome, count := range map[string]int64{"pending": stats.Pending, "passed": stats.Passed, "held": stats.Held, "rejected": stats.Rejected} {
			out.gauge("screening_scores", "Scores of all instances, by first outcome.", float64(count), "outcome", outcome)
		}
		out.gauge("screening_appeals", "Appeals made.", float64(stats.Appeals))
		out.gauge("screening_overturned", "Held or rejected scores that the admin confirmed.", float64(stats.Overturned))
		out.gauge("screening_waiting", "Scores in the review queue.", float64(stats.Waiting))
		out.gauge("screening_set_aside", "Messages that could not be processed.", float64(stats.SetAside))
		out.gauge("screening_lookup_seconds", "Mean time to read a batch's histories.", stats.LookupLatency/1000)
		out.gauge("screening_verdict_seconds", "Mean time from receipt to verdict.", stats.VerdictLatency/1000)
		for _, stage := range stats.Stages {
			for result, count := range map[string]int64{"passed": stage.Passed, "held": stage.Held, "rejected": stage.Rejected} {
				out.counter("screening_stage_results_total", "What each stage found on this instance.", float64(count), "stage", stage.Name, "result", result)
			}
			seconds := stage.Latency / 1000 * float64(stage.Checked)
			out.counter("screening_stage_seconds_total", "Time spent in each stage on this instance.", seconds, "stage", stage.Name)
		}
		out.gauge("screening_brokers_up", "Whether the brokers answer.", oneIf(stats.ConsumerLag != nil))
		if stats.ConsumerLag != nil {
			out.gauge("screening_consumer_lag", "Messages that no instance has handled yet.", float64(*stats.ConsumerLag))
		}
	})
}
