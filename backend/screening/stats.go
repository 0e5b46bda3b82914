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

func (m *meters) report(stats *Stats) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, c := range m.total.stages {
		passed := c.checked - c.held - c.rejected
		stats.Stages = append(stats.Stages, StageStats{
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
func (s *Service) Stats(ctx context.Context, gameID string) (Stats, error) {
	games, err := s.games(ctx, gameID)
	if err != nil {
		return Stats{}, err
	}
	counts, err := s.CountScreened(ctx, games)
	if err != nil {
		return Stats{}, err
	}
	screened := counts.Received - counts.Undecided
	passed := screened - counts.Held - counts.Rejected
	stats := Stats{
		Screened: screened, Pending: counts.Undecided, Passed: passed, Held: counts.Held, Rejected: counts.Rejected,
		Appeals: counts.Appeals, Overturned: counts.Overturned, SetAside: counts.DeadLetters,
		PassRate: share(passed, screened), HoldRate: share(counts.Held, screened), RejectRate: share(counts.Rejected, screened),
		AppealRate: share(counts.Appeals, counts.Rejections),
	}
	if stats.Waiting, err = s.CountFlagged(ctx, games, AwaitingReview); err != nil {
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

// Stats has counts from the log, which cover every instance, and this instance's own timings.
type Stats struct {
	Screened   int64 `json:"screened"`
	Pending    int64 `json:"pending"`
	Passed     int64 `json:"passed"`
	Held       int64 `json:"held"`
	Rejected   int64 `json:"rejected"`
	Appeals    int64 `json:"appeals"`
	Overturned int64 `json:"overturned"`
	Waiting    int64 `json:"waiting"`
	SetAside   int64 `json:"set_aside"`

	PassRate   float64 `json:"pass_rate"`
	HoldRate   float64 `json:"hold_rate"`
	RejectRate float64 `json:"reject_rate"`
	AppealRate float64 `json:"appeal_rate"`

	Stages         []StageStats `json:"stages"`
	LookupLatency  float64      `json:"lookup_ms"`
	VerdictLatency float64      `json:"verdict_latency_ms"`
	ConsumerLag    *int64       `json:"consumer_lag"`
	QueueProblem   string       `json:"queue_problem,omitempty"`
}

// StageStats is what one stage of screening has done on this instance.
type StageStats struct {
	Stage    int     `json:"stage"`
	Name     string  `json:"name"`
	Checked  int64   `json:"checked"`
	Passed   int64   `json:"passed"`
	Held     int64   `json:"held"`
	Rejected int64   `json:"rejected"`
	PassRate float64 `json:"pass_rate"`
	Latency  float64 `json:"latency_ms"`
}
