package intake

import (
	"context"
	"errors"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/follower"
)

// RemoteLog is a Log that saves round trips and commits by knowing what an append will need.
type RemoteLog interface {
	AppendPlanned(ctx context.Context, planned *backend.PlannedAppend) error
}

// job is one request in a game's queue: either a submission or a decision.
type job struct {
	submission *submission
	decide     func(*backend.Batch) error
	isSmall    bool // the decision came through CommitSmall

	done chan struct{}
	head backend.Head // after the append
	err  error
}

func (j *job) isDecision() bool { return j.decide != nil }

func (j *job) scores() int64 {
	if j.isDecision() {
		return 0
	}
	return int64(len(j.submission.Drafts))
}

// run queues a job and waits for its outcome. It does not give up when the caller does, as the job
// would be carried out all the same.
func (w *writer) run(j *job) error {
	j.done = make(chan struct{})
	w.options.Meters.Waiting.Add(j.scores())
	if !w.appends.Add(j) {
		w.options.Meters.Waiting.Add(-j.scores())
		return backend.ErrOverloaded
	}
	<-j.done
	return j.err
}

// appendAll gives each run of submissions one append. A decision gets an append to itself, so that
// whatever it reads from the log is complete.
func (w *writer) appendAll(jobs []*job) {
	if err := w.restoreLostState(); err != nil {
		w.finish(jobs, nil, err)
		return
	}
	for len(jobs) > 0 {
		length := len(jobs)
		if decision := slices.IndexFunc(jobs, (*job).isDecision); decision >= 0 {
			length = max(decision, 1)
		}
		batch, err := w.append(jobs[:length])
		w.finish(jobs[:length], batch, err)
		jobs = jobs[length:]
	}
}

// append stores one decision, or any number of submissions.
func (w *writer) append(jobs []*job) (batch *backend.Batch, err error) {
	started, known := time.Now(), w.tracker.Head()
	if !jobs[0].isDecision() || jobs[0].isSmall {
		// This reads most of what the register lacks before the game is locked. admit reports any failure.
		_, _ = w.tracker.People(w.work, known)
	}
	ahead := &backend.PlannedAppend{Game: w.key}
	ahead.Decide = func(head backend.Head) ([]backend.Record, error) {
		batch = backend.NewBatch(head, w.options.Clock())
		if !head.Continues(known) {
			return nil, backend.ErrCatchingUp.Because(follower.ErrReplaced)
		}
		if err := w.fill(batch, jobs, ahead); err != nil {
			return nil, err
		}
		return batch.Records, nil
	}
	if log, isRemote := w.options.Log.(RemoteLog); isRemote {
		w.planAppend(ahead, known, jobs)
		err = log.AppendPlanned(w.work, ahead)
	} else {
		err = w.options.Log.Append(w.work, w.key, ahead.Decide)
	}
	if errors.Is(err, follower.ErrReplaced) {
		return nil, w.tracker.Replace(w.work, batch.Head)
	}
	if err != nil {
		return nil, err
	}
	w.options.Meters.Appends.Observe(len(batch.Records), time.Since(started))
	return batch, nil
}

// fill adds the jobs' records to a batch.
func (w *writer) fill(batch *backend.Batch, jobs []*job, ahead *backend.PlannedAppend) (err error) {
	head := batch.Head
	if jobs[0].isDecision() {
		err = w.decide(batch, jobs[0])
	} else {
		err = w.admit(batch, jobs, ahead) // which logs a ban before the score that needs it
	}
	if err != nil {
		return err
	}
	return w.addConsequences(batch, head)
}

// decide adds a decision's records to a batch, and then the bans that they need.
func (w *writer) decide(batch *backend.Batch, j *job) error {
	head := batch.Head
	if err := j.decide(batch); err != nil {
		return err
	}
	return w.addBans(batch, head)
}

// finish hands a stored batch to the followers and answers its jobs, or else fails them with err.
func (w *writer) finish(jobs []*job, stored *backend.Batch, err error) {
	var answered, waiting []*job
	for _, j := range jobs {
		if err != nil {
			j.err = err
		} else {
			j.head = stored.Head
		}
		w.options.Meters.Waiting.Add(-j.scores())
		if j.err == nil {
			w.options.Meters.Submissions.Add(j.scores())
		}
		if j.err == nil && !j.isDecision() && j.submission.waitsOnlyForRank() {
			waiting = append(waiting, j)
		} else {
			answered = append(answered, j)
		}
	}
	if len(waiting) > 0 {
		w.answerWhenRanked(waiting, stored.Seq)
	}
	if err == nil {
		w.volumes.add(stored.Records)
		w.tracker.Appended(stored.Head, stored.Records)
	}
	for _, j := range answered {
		close(j.done)
	}
}

// answerWhenRanked lets submissions sleep just once, until their places are known.
func (w *writer) answerWhenRanked(jobs []*job, seq int64) {
	queries := make([]backend.Query, 0, len(jobs))
	for _, j := range jobs {
		for _, score := range j.submission.scores {
			queries = append(queries, backend.PlayerQuery(backend.Overall, j.submission.people.Owner(score.UserID)))
		}
	}
	w.tracker.WhenRanked(seq, queries, func(outcome follower.Outcome) {
		start := 0
		for _, j := range jobs {
			sub, end := j.submission, start+len(j.submission.scores)
			sub.outcome.Ranked = outcome.Ranked
			if all := outcome.Reading; all != nil {
				sub.outcome.Reading = &backend.Reading{Mark: all.Mark, Windows: all.Windows[start:end]}
			}
			start = end
			close(j.done)
		}
	})
}

// Commit appends what decide adds to the batch, and returns once that is ranked. If decide fails, nothing
// is appended. No other append to the game runs meanwhile, so whatever decide reads from the log is current.
func (s *Service) Commit(ctx context.Context, gameID string, decide func(*backend.Batch) error) (*backend.Game, error) {
	return follower.With(ctx, s.options.Followers, gameID, func(tracker *follower.Tracker) (*backend.Game, error) {
		return s.CommitOn(ctx, tracker, decide)
	})
}

// CommitSmall is Commit for a few facts about one player, which may share a commit with other games' appends.
func (s *Service) CommitSmall(ctx context.Context, gameID string, decide func(*backend.Batch) error) (*backend.Game, error) {
	return follower.With(ctx, s.options.Followers, gameID, func(tracker *follower.Tracker) (*backend.Game, error) {
		return s.commit(ctx, tracker, &job{isSmall: true}, decide)
	})
}

// CommitOn is Commit for a decision that rests on earlier work with a tracker. It fails if that is replaced.
func (s *Service) CommitOn(ctx context.Context, tracker *follower.Tracker, decide func(*backend.Batch) error) (*backend.Game, error) {
	return s.commit(ctx, tracker, &job{}, decide)
}

func (s *Service) commit(ctx context.Context, tracker *follower.Tracker, j *job, decide func(*backend.Batch) error) (*backend.Game, error) {
	var records []backend.Record
	j.decide = func(batch *backend.Batch) error {
		err := decide(batch)
		if err == nil {
			err = chargeFacts(ctx, batch)
		}
		records = batch.Records
		return err
	}
	w := s.writers.For(tracker)
	if err := w.run(j); err != nil {
		return nil, err
	}
	tracker.AwaitChange(ctx, j.head.Seq)
	if len(records) > 0 && tracker.Replaced() {
		if err := s.confirmKept(ctx, w, records[len(records)-1]); err != nil {
			return nil, err
		}
	}
	return j.head.Game, nil
}
