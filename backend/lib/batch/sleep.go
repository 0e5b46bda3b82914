package batch

import (
	"context"
	"time"
)

// Sleep waits for a duration, and reports whether it passed before ctx ended.
func Sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-time.After(duration):
		return true
	case <-ctx.Done():
		return false
	}
}
