package metrics

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"

	"ladder/backend/follower"
)

// WatchHealth adds to /metrics whether each game's boards can be served.
func (s *Service) WatchHealth(games *follower.Service) {
	up := prometheus.NewDesc("ladder_board_up", "Whether a read of the game's boards succeeds on this instance.", []string{"game"}, nil)
	s.Registry.MustRegister(unchecked(func(metrics chan<- prometheus.Metric) {
		for gameID, problem := range games.Health(context.Background()) {
			value := 0.0
			if problem == nil {
				value = 1
			}
			metrics <- prometheus.MustNewConstMetric(up, prometheus.GaugeValue, value, gameID)
		}
	}))
}
