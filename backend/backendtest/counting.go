package backendtest

import (
	"context"
	"sync/atomic"

	"ladder/backend"
)

// CountingLog counts the records that are read from a log, so that a test can tell what an answer costs.
type CountingLog struct {
	backend.Log
	records atomic.Int64
}

// Read returns the selected records, and counts them.
func (l *CountingLog) Read(ctx context.Context, selection backend.Selection) ([]backend.Record, error) {
	records, err := l.Log.Read(ctx, selection)
	l.records.Add(int64(len(records)))
	return records, err
}

// Cost returns how many records are read while do runs.
func (l *CountingLog) Cost(do func()) int {
	before := l.records.Load()
	do()
	return int(l.records.Load() - before)
}
