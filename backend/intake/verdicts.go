package intake

import (
	"context"
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

// inquiry asks what has become of some pending scores. Those that are made together share one read.
type inquiry struct {
	histories []ranking.History // brought up to date in place, unless the read fails
	done      chan struct{}
}

func (w *writer) inquireAll(inquiries []*inquiry) {
	var ids []string
	for _, q := range inquiries {
		for _, history := range q.histories {
			if isPending(history) {
				ids = append(ids, history.First.ID)
			}
		}
	}
	records, _ := w.options.Log.Read(w.work, backend.Selection{Game: w.key, IDs: ids}) // a failure leaves them pending
	latest := ranking.HistoriesOf(records)
	for _, q := range inquiries {
		for i, history := range q.histories {
			if newer := latest[history.First.ID]; newer != nil && isPending(history) {
				q.histories[i] = *newer
			}
		}
		close(q.done)
	}
}

func isPending(history ranking.History) bool { return history.Status == backend.Pending }

// awaitOutcomes waits until each history has its verdict and, if it is confirmed, its rank, or else for
// as long as a submission waits. seen is a position up to which the log is known to have none of the
// verdicts. Any instance may give them, so it looks for them whenever the ranks have moved.
func (w *writer) awaitOutcomes(ctx context.Context, histories []ranking.History, seen int64) (ranked bool) {
	ctx, cancel := context.WithTimeout(ctx, w.tracker.RankWait())
	defer cancel()
	for w.options.Screen != nil && slices.ContainsFunc(histories, isPending) {
		if ctx.Err() != nil || !w.tracker.AwaitRank(ctx, seen+1) {
			break
		}
		seen = w.tracker.Ranked()
		q := &inquiry{histories, make(chan struct{})}
		if w.inquiries.Add(q) {
			<-q.done
		}
	}
	var last int64
	for _, history := range histories {
		if history.Score != nil {
			last = max(last, history.Score.Seq)
		}
	}
	return w.tracker.AwaitRank(ctx, last)
}
