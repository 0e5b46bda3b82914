package scores

import (
	"context"
	"errors"
	"slices"
	"time"

	"ladder/backend"
)

// job is one request's turn at a game's log: either a submission or a decision.
type job struct {
	submission *submission
	decide     func(*backend.Batch) error

	done chan struct{}
	head backend.Head // after the append
	err  error
}

func (j *job) scores() int64 {
	if j.submission == nil {
		return 0
	}
	return int64(len(j.submission.Drafts))
}

// run queues a job and waits for its outcome. It does not give up when the caller does, as the job
// would be carried out all the same.
func (l *lane) run(j *job) error {
	j.done = make(chan struct{})
	if l.Meters.Waiting.Add(j.scores()); !l.appends.Add(j) {
		l.Meters.Waiting.Add(-j.scores())
		return backend.ErrOverloaded
	}
	<-j.done
	return j.err
}

// appendAll gives each run of submissions one append. A decision gets an append to itself, so that
// whatever it reads from the log is complete.
func (l *lane) appendAll(jobs []*job) {
	if err := l.keepRoundAndFreeze(); err != nil {
		for _, j := range jobs {
			j.err = err
			l.Meters.Waiting.Add(-j.scores())
			close(j.done)
		}
		return
	}
	for len(jobs) > 0 {
		length := 1
		if jobs[0].decide == nil {
			if length = slices.IndexFunc(jobs, func(j *job) bool { return j.decide != nil }); length < 0 {
				length = len(jobs)
			}
		}
		l.appendRun(jobs[:length])
		jobs = jobs[length:]
	}
}

func (l *lane) appendRun(jobs []*job) {
	started := time.Now()
	var batch *backend.Batch
	known, write := l.now().head, l.Log.Append
	if log, ok := l.Log.(backend.SharingLog); ok && jobs[0].decide == nil && admitsQuickly(known, scoresOf(jobs)) {
		write = log.AppendShared
	}
	err := write(l.work, l.key, func(head backend.Head) ([]backend.Record, error) {
		batch = backend.NewBatch(head, l.Clock())
		if !head.Continues(known) {
			return nil, backend.ErrCatchingUp.Because(errReplaced)
		}
		if jobs[0].decide == nil {
			l.admit(batch, jobs)
		} else if err := jobs[0].decide(batch); err != nil {
			return nil, err
		}
		return batch.Records, nil
	})
	if errors.Is(err, errReplaced) {
		err = l.replace(l.work, l, batch.Head)
	}
	var waiting, answered []*job
	for _, j := range jobs {
		if err != nil {
			j.err = err
		} else {
			j.head = batch.Head
		}
		if l.Meters.Waiting.Add(-j.scores()); j.err == nil {
			l.Meters.Submissions.Add(j.scores())
		}
		if j.waitsPlainly() {
			waiting = append(waiting, j)
		} else {
			answered = append(answered, j)
		}
	}
	if len(waiting) > 0 {
		l.await(waiting, batch.Seq)
	}
	if err == nil {
		l.volumes.add(batch.Records)
		l.learn(batch.Head, batch.Records)
		l.wake()
		l.Meters.Appends.Observe(len(batch.Records), time.Since(started))
	}
	for _, j := range answered {
		close(j.done)
	}
}

// Commit implements backend.Ledger.
func (s *Service) Commit(ctx context.Context, gameID string, decide func(*backend.Batch) error) (*backend.Game, error) {
	return onLane(ctx, s, gameID, func(l *lane) (*backend.Game, error) { return l.commit(ctx, decide) })
}

func (l *lane) commit(ctx context.Context, decide func(*backend.Batch) error) (*backend.Game, error) {
	var records []backend.Record
	j := &job{decide: func(batch *backend.Batch) error {
		err := decide(batch)
		records = batch.Records
		return err
	}}
	if err := l.run(j); err != nil {
		return nil, err
	}
	// A large import takes as long as it takes. If the ranks are stuck, the change is durable all
	// the same, and the raised floor keeps readers from a table that lacks it.
	for steps := int64(-1); steps != l.steps.Load(); {
		if steps = l.steps.Load(); l.awaitRank(ctx, j.head.Seq) || errors.Is(ctx.Err(), context.Canceled) {
			break
		}
	}
	l.announce(func(state *laneState) { state.floor = max(state.floor, j.head.Seq) })
	if len(records) > 0 && l.now().replaced {
		if err := l.confirmKept(ctx, records[len(records)-1]); err != nil {
			return nil, err
		}
	}
	return j.head.Game, nil
}
