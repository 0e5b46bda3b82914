package batch

import (
	"context"
	"log/slog"
	"time"
)

// Every does a chore at an interval until ctx ends. It logs when the chore starts and stops failing.
func Every(ctx context.Context, interval time.Duration, chore string, do func(context.Context) error) error {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for failing := false; ; {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		err := do(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			slog.Warn("failing, and will keep trying", "chore", chore, "error", err)
		} else if err == nil && failing {
			slog.Info("working again", "chore", chore)
		}
		failing = err != nil
	}
}
