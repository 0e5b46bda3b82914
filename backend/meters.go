package backend

import (
	"sync/atomic"
	"time"
)

// Meters count what one instance has done since it started. Every part adds to the same Meters.
type Meters struct {
	Submissions atomic.Int64 // scores made durable
	Waiting     atomic.Int64 // scores that are queued for the log right now
	Backlog     atomic.Int64 // records in the journal that PostgreSQL does not have yet

	Unavailable atomic.Int64 // requests that were answered 500 or 503
	Limited     atomic.Int64 // requests that were answered 429
	Rollbacks   atomic.Int64 // times that a game's log was found to have lost records

	InvalidCredentials   atomic.Int64 // requests whose credential is nobody's, or no longer anyone's
	ExpiredCredentials   atomic.Int64 // requests with a token that has expired
	ForbiddenCredentials atomic.Int64 // requests whose credential may not do what they ask

	Watchers   atomic.Int64 // open streams
	Deliveries atomic.Int64 // messages written to them
	Dropped    atomic.Int64 // messages that a slow watcher was spared
	Refused    atomic.Int64 // streams turned away at the cap

	Appends   Timer // batches written to the log
	Copies    Timer // from the journal to PostgreSQL
	RankCalls Timer // round trips to Redis; an item is a player written or a query answered
	Hints     Timer // notices from other instances, and how long each took to arrive
}

// Timer sums up calls that each handled some items.
type Timer struct {
	Calls, Items, Nanoseconds atomic.Int64
}

// Observe adds one call.
func (t *Timer) Observe(items int, took time.Duration) {
	t.Calls.Add(1)
	t.Items.Add(int64(items))
	t.Nanoseconds.Add(int64(took))
}
