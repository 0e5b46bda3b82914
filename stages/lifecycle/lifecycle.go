// Package lifecycle runs the background work of a server's parts, and stops the parts in the right order.
package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"ladder/backend/lib/batch"
)

// Group is the parts that have been started so far. One goroutine adds to it, and closes it.
type Group struct {
	pace        time.Duration
	notes       []string
	beforeClose []func() error
	closers     []func() error

	broken    chan struct{}
	breakOnce sync.Once
}

// New returns an empty group. pace divides every interval of its background work; tests raise it from 1.
func New(pace int) *Group {
	return &Group{pace: time.Duration(max(pace, 1)), broken: make(chan struct{})}
}

// Paced scales an interval by the pace.
func (g *Group) Paced(interval time.Duration) time.Duration { return interval / g.pace }

// Note adds something that the operator should know about this start.
func (g *Group) Note(note string) { g.notes = append(g.notes, note) }

// Notes returns the notes, oldest first.
func (g *Group) Notes() []string { return g.notes }

// OnClose registers what stops a part.
func (g *Group) OnClose(stop func() error) { g.closers = append(g.closers, stop) }

// BeforeClose registers what must be done before any part is stopped.
func (g *Group) BeforeClose(do func() error) { g.beforeClose = append(g.beforeClose, do) }

// Go runs a task from now until its turn to be stopped. A task recovers from its own failures, so one
// that returns an error before then has left the server broken.
func (g *Group) Go(task func(context.Context) error) {
	ctx, stop := context.WithCancel(context.Background())
	result := make(chan error, 1)
	go func() {
		err := task(ctx)
		if err != nil && ctx.Err() == nil {
			slog.Error("a background task has died, so the server must stop", "error", err)
			g.breakOnce.Do(func() { close(g.broken) })
			err = fmt.Errorf("a background task died: %w", err)
		}
		result <- err
	}()
	g.OnClose(func() error {
		stop()
		return <-result
	})
}

// Every is Go for a chore that is done at an interval. A failure is logged, and the chore goes on.
func (g *Group) Every(interval time.Duration, chore string, do func(context.Context) error) {
	g.Go(func(ctx context.Context) error { return batch.Every(ctx, g.Paced(interval), chore, do) })
}

// Broken is closed when a background task has died. Close then returns the task's error.
func (g *Group) Broken() <-chan struct{} { return g.broken }

// Close stops the newest part first, so that each can still flush to the older ones that it uses.
func (g *Group) Close() error {
	var problems []error
	for _, do := range g.beforeClose {
		problems = append(problems, do())
	}
	for _, stop := range slices.Backward(g.closers) {
		problems = append(problems, stop())
	}
	g.beforeClose, g.closers = nil, nil
	return errors.Join(problems...)
}
