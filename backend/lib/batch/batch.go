// Package batch schedules background work: in batches as it arrives, or at an interval.
package batch

import (
	"runtime"
	"sync"
)

// Queue hands its items to one function, a batch at a time. A batch is whatever gathered while the
// last one was being handled, so a lone item waits for nothing. An idle Queue has no goroutine.
type Queue[T any] struct {
	handle func([]T)
	limit  int

	mu      sync.Mutex
	idle    sync.Cond // signalled when running becomes false
	pending []T
	running bool
}

// NewQueue returns a queue in which at most limit items wait.
func NewQueue[T any](limit int, handle func([]T)) *Queue[T] {
	q := &Queue[T]{handle: handle, limit: limit}
	q.idle.L = &q.mu
	return q
}

// Add queues an item, or reports that the queue is full.
func (q *Queue[T]) Add(item T) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.pending) >= q.limit {
		return false
	}
	q.pending = append(q.pending, item)
	if !q.running {
		q.running = true
		go q.drain()
	}
	return true
}

// Len returns the number of items waiting.
func (q *Queue[T]) Len() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.pending)
}

// Wait returns once the queue is idle.
func (q *Queue[T]) Wait() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.running {
		q.idle.Wait()
	}
}

func (q *Queue[T]) drain() {
	for items := q.take(); items != nil; items = q.take() {
		q.handle(items)
	}
}

func (q *Queue[T]) take() []T {
	runtime.Gosched() // requests that are ready to run join this batch; when there are none it costs nothing
	q.mu.Lock()
	defer q.mu.Unlock()
	items := q.pending
	q.pending = nil
	if items == nil {
		q.running = false
		q.idle.Broadcast()
	}
	return items
}
