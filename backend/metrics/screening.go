package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"ladder/backend/screening"
)

// screeningTimeout keeps a database that does not answer from costing a scrape its other figures.
const screeningTimeout = 5 * time.Second

// WatchScreening adds the figures of the anti-cheat pipeline to /metrics.
func (s *Service) WatchScreening(review *screening.Service) {
	describe := func(name, help string, labels ...string) *prometheus.Desc {
		return prometheus.NewDesc("ladder_screening_"+name, help, labels, nil)
	}
	scores := describe("scores", "Scores of all instances, by first outcome.", "outcome")
	appeals, overturned := describe("appeals", "Appeals made."), describe("overturned", "Held or rejected scores that the admin confirmed.")
	waiting, setAside := describe("waiting", "Scores in the review queue."), describe("set_aside", "Messages that could not be processed.")
	results := describe("stage_results_total", "What each stage found on this instance.", "stage", "result")
	seconds := describe("stage_seconds_total", "Time spent in each stage on this instance.", "stage")
	lookup := describe("lookup_seconds", "Mean time to read a batch's histories.")
	latency := describe("verdict_seconds", "Mean time from receipt to verdict.")
	up, lag := describe("brokers_up", "Whether the brokers answer."), describe("consumer_lag", "Messages that no instance has handled yet.")

	s.Registry.MustRegister(unchecked(func(metrics chan<- prometheus.Metric) {
		ctx, cancel := context.WithTimeout(context.Background(), screeningTimeout)
		defer cancel()
		stats, err := review.Stats(ctx, "")
		if err != nil {
			return
		}
		gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
			metrics <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
		}
		for outcome, count := range map[string]int64{"pending": stats.Pending, "passed": stats.Passed, "held": stats.Held, "rejected": stats.Rejected} {
			gauge(scores, float64(count), outcome)
		}
		for desc, count := range map[*prometheus.Desc]int64{appeals: stats.Appeals, overturned: stats.Overturned, waiting: stats.Waiting, setAside: stats.SetAside} {
			gauge(desc, float64(count))
		}
		gauge(lookup, stats.LookupLatency/1000)
		gauge(latency, stats.VerdictLatency/1000)
		for _, stage := range stats.Stages {
			for result, count := range map[string]int64{"passed": stage.Passed, "held": stage.Held, "rejected": stage.Rejected} {
				metrics <- prometheus.MustNewConstMetric(results, prometheus.CounterValue, float64(count), stage.Name, result)
			}
			metrics <- prometheus.MustNewConstMetric(seconds, prometheus.CounterValue, stage.Latency/1000*float64(stage.Checked), stage.Name)
		}
		if stats.ConsumerLag == nil {
			gauge(up, 0)
		} else {
			gauge(up, 1)
			gauge(lag, float64(*stats.ConsumerLag))
		}
	}))
}
