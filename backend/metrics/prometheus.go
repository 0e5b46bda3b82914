package metrics

import (
	"net/http"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"ladder/backend"
	"ladder/backend/live"
)

// prometheusHandler serves /metrics.
type prometheusHandler struct {
	http.Handler
	// Registry takes the collectors of the parts that a later stage adds.
	Registry *prometheus.Registry
}

func newPrometheusHandler(m *backend.Meters, groups func() []live.WatchGroup) prometheusHandler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	counter := func(name, help string, value *atomic.Int64, scale float64) {
		registry.MustRegister(prometheus.NewCounterFunc(prometheus.CounterOpts{Namespace: "ladder", Name: name, Help: help},
			func() float64 { return float64(value.Load()) * scale }))
	}
	gauge := func(name, help string, value *atomic.Int64) {
		registry.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{Namespace: "ladder", Name: name, Help: help},
			func() float64 { return float64(value.Load()) }))
	}
	timer := func(name, what string, t *backend.Timer) {
		counter(name+"_total", "Number of "+what+".", &t.Calls, 1)
		counter(name+"_items_total", "Items carried by "+what+".", &t.Items, 1)
		counter(name+"_seconds_total", "Time taken by "+what+".", &t.Nanoseconds, 1e-9)
	}
	counter("submissions_total", "Scores made durable.", &m.Submissions, 1)
	counter("requests_failed_total", "Requests that were answered 500 or 503.", &m.Unavailable, 1)
	counter("log_rollbacks_total", "Times that a game's log was found to have lost records.", &m.Rollbacks, 1)
	gauge("intake_waiting", "Scores queued for the log.", &m.Waiting)
	gauge("journal_backlog", "Records in the journal that PostgreSQL does not have yet.", &m.Backlog)
	timer("log_appends", "batches appended to the log", &m.Appends)
	timer("journal_copies", "copies from the journal to PostgreSQL", &m.Copies)
	timer("redis_calls", "round trips to Redis", &m.RankCalls)
	timer("pubsub_messages", "messages from other instances", &m.Hints)
	gauge("stream_connections", "Open streams.", &m.Watchers)
	counter("stream_deliveries_total", "Messages written to streams.", &m.Deliveries, 1)
	counter("stream_dropped_total", "Messages that slow watchers were spared.", &m.Dropped, 1)
	counter("stream_refused_total", "Streams turned away at the cap.", &m.Refused, 1)

	watchers := prometheus.NewDesc("ladder_stream_watchers", "Open streams by board.", []string{"game", "dimension"}, nil)
	registry.MustRegister(prometheus.CollectorFunc(func(metrics chan<- prometheus.Metric) {
		for _, group := range groups() {
			metrics <- prometheus.MustNewConstMetric(watchers, prometheus.GaugeValue, float64(group.Watchers), group.GameID, string(group.Dimension))
		}
	}))
	return prometheusHandler{promhttp.HandlerFor(registry, promhttp.HandlerOpts{}), registry}
}
