package intake

import (
	"context"
	"slices"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/follower"
	"ladder/backend/limits"
	"ladder/backend/lookup"
	"ladder/backend/people"
	"ladder/backend/ranking"
)

// Submission is one or more scores for one game, taken together or not at all.
type Submission struct {
	GameID string
	Drafts []ranking.Draft
	Caller auth.Caller
	// ByOrganiser passes the opening times, the attempt cap and the roster.
	ByOrganiser bool
	// ForOthers says that the caller acts as a game's server, even if they could also play.
	ForOthers bool
	// Wait asks for the rank as well, if it comes within a few seconds.
	Wait bool
	// Seen refuses the scores unless the game is still as the caller saw it.
	Seen []backend.Seen
}

// submission is a Submission on its way into the log.
type submission struct {
	Submission
	sender   *limits.Sender   // nil if it is not limited
	revision int64            // of the game that it was checked against
	scores   []backend.Record // once admitted, as they stand in the log
	people   *people.Register // as it was admitted under
	repeated bool             // some of them were there already
	outcome  follower.Outcome // of its wait, if it only had to wait for its rank
}

// waitsOnlyForRank reports whether a submission that has been appended needs nothing more than the ranks
// of its new scores. Nearly all that wait are like that.
func (sub *submission) waitsOnlyForRank() bool {
	return sub.Wait && !sub.repeated && sub.scores[0].Kind == backend.KindScore
}

// Submit returns a receipt for each draft, once all of them are durable.
func (s *Service) Submit(ctx context.Context, request Submission) ([]Receipt, error) {
	request.Caller = request.actingCaller()
	return withWriter(ctx, s, request.GameID, func(w *writer) ([]Receipt, error) {
		sub := &submission{Submission: request, sender: limits.SenderOf(ctx)}
		if err := w.check(ctx, w.tracker.Game(), sub); err != nil {
			return nil, err
		}
		j := &job{submission: sub}
		if err := w.run(j); err != nil {
			return nil, err
		}
		receipts := w.receiptsOf(ctx, sub, j.head)
		if w.tracker.Replaced() {
			return s.reissue(ctx, w, sub)
		}
		return receipts, nil
	})
}

// receiptsOf runs once the scores are safe, so a failure only leaves the receipts saying less.
func (w *writer) receiptsOf(ctx context.Context, sub *submission, head backend.Head) []Receipt {
	histories := newHistories(sub.scores)
	known := true // what has become of the scores; a repeated one's fate must be read from the log
	if sub.repeated {
		_, err := w.reload(ctx, histories)
		known = err == nil
	}
	for _, history := range histories {
		if isPending(history) && w.options.Screen != nil {
			w.options.Screen(history.First)
		}
	}
	ranked := sub.outcome.Ranked
	if known && sub.Wait && !sub.waitsOnlyForRank() {
		ranked = w.awaitOutcomes(ctx, histories, head.Seq)
	}
	receipts := unranked(head.Game, histories)
	if reading := sub.outcome.Reading; reading != nil {
		for i, window := range reading.Windows {
			receipts[i].confirm(&sub.scores[i], &reading.Cursor, window)
		}
	} else if ranked || known && sub.repeated {
		_ = addRanks(ctx, w.tracker, receipts, histories)
	}
	return receipts
}

// reissue makes receipts again after the log may have gone back. A score that it has lost is not
// acknowledged, so that its sender tries again.
func (s *Service) reissue(ctx context.Context, w *writer, sub *submission) ([]Receipt, error) {
	histories := newHistories(sub.scores)
	allFound, err := w.reload(ctx, histories)
	if err != nil {
		return nil, err
	}
	if !allFound {
		return nil, w.explainLoss(ctx)
	}
	if receipts, err := s.receiptsFor(ctx, sub.GameID, histories); err == nil {
		return receipts, nil
	}
	return unranked(w.tracker.Game(), histories), nil
}

func newHistories(scores []backend.Record) []ranking.History {
	histories := make([]ranking.History, len(scores))
	for i := range scores {
		histories[i] = ranking.NewHistory(&scores[i])
	}
	return histories
}

// reload replaces each history by what the log now says of its submission.
func (w *writer) reload(ctx context.Context, histories []ranking.History) (allFound bool, err error) {
	ids := make([]string, len(histories))
	for i, history := range histories {
		ids[i] = history.First.ID
	}
	latest, err := lookup.Histories(ctx, w.options.Log, w.key, ids)
	for i, id := range ids {
		if history := latest[id]; history != nil {
			histories[i] = *history
		}
	}
	return !slices.ContainsFunc(ids, func(id string) bool { return latest[id] == nil }), err
}
