package kafkaqueue

import "context"

// Probe returns how many partitions the topic has, or 0 if it does not exist. It creates nothing.
func (q *Queue) Probe(ctx context.Context) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	partitions, err := q.partitions(ctx, false)
	return len(partitions), err
}
