package bench

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"ladder/backend/cli/client"
)

// roundPause is longer than the server's least time between two pushes, so that it is not measured.
const roundPause = 300 * time.Millisecond

var errNoEvent = errors.New("a watcher did not see a change in time")

// pushLag times each change from the start of its submission to its arrival at each watcher.
func pushLag(ctx context.Context, c client.Client, t target, options Options, progress func(float64)) (Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var awaited atomic.Pointer[change]
	for i := range options.Watchers {
		stream, err := c.As("").Open(ctx, http.MethodGet, t.stream, nil)
		if err != nil {
			return Result{}, fmt.Errorf("opening stream %d of %d: %w", i+1, options.Watchers, err)
		}
		go watch(stream, &awaited)
	}
	time.Sleep(roundPause) // their arrival changes the number online, which is pushed too
	var lags samples
	started := time.Now()
	for round := 0; round == 0 || time.Since(started) < options.Duration; round++ {
		progress(float64(time.Since(started)) / float64(options.Duration))
		time.Sleep(roundPause)
		name := fmt.Sprintf("leader-%d-mark", round)
		next := &change{mark: []byte(name), arrivals: make(chan time.Time, options.Watchers)}
		awaited.Store(next)
		lead := t.lead(name, round)
		sent := time.Now()
		if err := c.Call(ctx, lead.method, lead.path, lead.body, nil); err != nil {
			return Result{}, err
		}
		waiting, done := context.WithTimeout(ctx, patience)
		for range options.Watchers {
			select {
			case at := <-next.arrivals:
				lags.add(at.Sub(sent), nil)
			case <-waiting.Done():
				lags.add(0, errNoEvent)
			}
		}
		done()
	}
	return lags.result(fmt.Sprintf("push to %d", options.Watchers)), ctx.Err()
}

// change is one that the watchers are looking out for.
type change struct {
	mark     []byte
	arrivals chan time.Time
}

func watch(stream io.ReadCloser, awaited *atomic.Pointer[change]) {
	defer stream.Close()
	var seen *change
	lines := bufio.NewScanner(stream)
	for lines.Scan() {
		current := awaited.Load()
		if current != seen && bytes.Contains(lines.Bytes(), current.mark) {
			seen = current
			current.arrivals <- time.Now()
		}
	}
}
