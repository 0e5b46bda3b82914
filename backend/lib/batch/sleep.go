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

// Poll calls check until it is satisfied or fails, or ctx ends. The pauses start short, and grow to longest.
func Poll(ctx context.Context, longest time.Duration, check func() (bool, error)) error {
	for pause := time.Millisecond; ; pause = min(2*pause, longest) {
		if done, err := check(); done || err != nil {
			return err
		}
		if !Sleep(ctx, pause) {
			return context.Cause(ctx)
		}
	}
}
