package screening

import (
	"context"
	"sync"
	"time"

	"ladder/backend"
)

// lagTimeout keeps brokers that do not answer from holding up the other figures.
const lagTimeout = 2 * time.Second

type stageCount struct {
	checked, held, rejected int64
	took                    time.Duration
}

type stageCounts [len(stages)]stageCount

func (c *stageCount) note(found *backend.Verdict, took time.Duration) {
	c.checked, c.took = c.checked+1, c.took+took
	if found != nil && found.Status == backend.Rejected {
		c.rejected++
	} else if found != nil {
		c.held++
	}
}

// tally is the work of deciding on some scores.
type tally struct {
	stages  stageCounts
	decided int64
	waited  time.Duration // from receipt to verdict, summed
}

// meters add up the work that this instance has committed.
type meters struct {
	mu      sync.Mutex
	total   tally
	lookups backend.Timer
}

func (m *meters) add(done tally) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.total.decided, m.total.waited = m.total.decided+done.decided, m.total.waited+done.waited
	for i, more := range done.stages {
		c := &m.total.stages[i]
		*c = stageCount{c.checked + more.checked, c.held + more.held, c.rejected + more.rejected, c.took + more.took}
	}
}

func (m *meters) report(stats *backend.ScreeningStats) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, c := range m.total.stages {
		passed := c.checked - c.held - c.rejected
		stats.Stages = append(stats.Stages, backend.StageStats{
			Stage: i + 1, Name: stages[i].name, Checked: c.checked, Passed: passed, Held: c.held, Rejected: c.rejected,
			PassRate: share(passed, c.checked), Latency: meanMillis(c.took, c.checked),
		})
	}
	stats.LookupLatency = meanMillis(time.Duration(m.lookups.Nanoseconds.Load()), m.lookups.Calls.Load())
	stats.VerdictLatency = meanMillis(m.total.waited, m.total.decided)
}

func share(part, whole int64) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

func meanMillis(sum time.Duration, count int64) float64 {
	return share(int64(sum), count) / float64(time.Millisecond)
}

// Stats implements backend.Review.
func (s *Service) Stats(ctx context.Context, gameID string) (backend.ScreeningStats, error) {
	games, err := s.games(ctx, gameID)
	if err != nil {
		return backend.ScreeningStats{}, err
	}
	counts, err := s.CountScreened(ctx, games)
	if err != nil {
		return backend.ScreeningStats{}, err
	}
	screened := counts.Received - counts.Undecided
	passed := screened - counts.Held - counts.Rejected
	stats := backend.ScreeningStats{
		Screened: screened, Pending: counts.Undecided, Passed: passed, Held: counts.Held, Rejected: counts.Rejected,
		Appeals: counts.Appeals, Overturned: counts.Overturned, SetAside: counts.DeadLetters,
		PassRate: share(passed, screened), HoldRate: share(counts.Held, screened), RejectRate: share(counts.Rejected, screened),
		AppealRate: share(counts.Appeals, counts.Rejections),
	}
	if stats.Waiting, err = s.CountFlagged(ctx, games, backend.AwaitingReview); err != nil {
		return stats, err
	}
	s.meters.report(&stats)
	ctx, cancel := context.WithTimeout(ctx, lagTimeout)
	defer cancel()
	if lag, problem := s.Queue.Lag(ctx); problem != nil {
		stats.QueueProblem = problem.Error()
	} else {
		stats.ConsumerLag = &lag
	}
	return stats, nil
}
