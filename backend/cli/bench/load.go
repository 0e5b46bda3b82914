package bench

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"ladder/backend/cli/client"
)

// patience is how long a request or an event may take before it counts as failed.
const patience = 10 * time.Second

// samples gathers the outcomes of one operation.
type samples struct {
	mu      sync.Mutex
	times   []time.Duration
	failed  int
	failure error
}

func (s *samples) add(took time.Duration, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil {
		s.failed++
		s.failure = cmp.Or(s.failure, err)
	} else {
		s.times = append(s.times, took)
	}
}

func (s *samples) result(operation string) Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	result := Result{Operation: operation, Count: len(s.times), Failed: s.failed, Failure: s.failure}
	slices.Sort(s.times)
	if len(s.times) > 0 {
		at := func(percent int) time.Duration { return s.times[(len(s.times)-1)*percent/100] }
		result.P50, result.P95, result.P99, result.Max = at(50), at(95), at(99), at(100)
	}
	return result
}

// load keeps each connection busy, sending the next request when the last is answered.
func load(ctx context.Context, c client.Client, op operation, options Options, progress func(float64)) Result {
	started := time.Now()
	ctx, cancel := context.WithTimeout(ctx, options.Duration+patience)
	defer cancel()
	var outcomes samples
	var connections sync.WaitGroup
	for range options.Connections {
		connections.Go(func() {
			for ctx.Err() == nil && time.Since(started) < options.Duration {
				next := op.next()
				sent := time.Now()
				err := c.Call(ctx, next.method, next.path, next.body, nil)
				outcomes.add(time.Since(sent), err)
			}
		})
	}
	for ctx.Err() == nil && time.Since(started) < options.Duration {
		progress(float64(time.Since(started)) / float64(options.Duration))
		time.Sleep(min(100*time.Millisecond, options.Duration-time.Since(started)))
	}
	connections.Wait()
	result := outcomes.result(op.name)
	result.PerSecond = float64(result.Count) / time.Since(started).Seconds()
	return result
}
