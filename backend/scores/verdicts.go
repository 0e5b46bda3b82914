package scores

import (
	"context"
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

// inquiry asks what has become of some pending scores. Those that are made together share one read.
type inquiry struct {
	stories []ranking.Story // brought up to date in place, unless the read fails
	done    chan struct{}
}

func (l *lane) inquireAll(inquiries []*inquiry) {
	var ids []string
	for _, q := range inquiries {
		for _, story := range q.stories {
			if isPending(story) {
				ids = append(ids, story.Entry.ID)
			}
		}
	}
	records, _ := l.Log.Read(l.work, backend.Selection{Game: l.key, IDs: ids}) // a failure leaves them pending
	latest := ranking.StoriesOf(records)
	for _, q := range inquiries {
		for i, story := range q.stories {
			if newer := latest[story.Entry.ID]; newer != nil && isPending(story) {
				q.stories[i] = *newer
			}
		}
		close(q.done)
	}
}

func isPending(story ranking.Story) bool { return story.Status == backend.Pending }

// awaitOutcomes waits until each story has its verdict and, if it is confirmed, its rank, or else for
// as long as a submission waits. No verdict lies at or before seen. Any instance may give the verdicts,
// so it looks for them whenever the ranks have moved.
func (l *lane) awaitOutcomes(ctx context.Context, stories []ranking.Story, seen int64) (ranked bool) {
	if l.Screen != nil && slices.ContainsFunc(stories, isPending) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, l.RankWait)
		defer cancel()
		for slices.ContainsFunc(stories, isPending) && ctx.Err() == nil && l.awaitRank(ctx, seen+1) {
			seen = l.now().ranked
			if q := (&inquiry{stories, make(chan struct{})}); l.inquiries.Add(q) {
				<-q.done
			}
		}
	}
	var last int64
	for _, story := range stories {
		if story.Score != nil {
			last = max(last, story.Score.Seq)
		}
	}
	return l.awaitRank(ctx, last)
}
