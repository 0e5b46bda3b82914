package screening

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// lagTimeout keeps brokers that do not answer from holding up the other figures.
const lagTimeout = 2 * time.Second

// work is what it took to decide on some scores.
type work struct {
	stages [len(stages)]struct {
		checked, held, rejected int64
		took                    time.Duration
	}
	decided, lookups int64
	waited           time.Duration // from receipt to verdict, summed
	lookupTime       time.Duration // spent reading histories
}

// totals add up the work of this instance.
type totals struct {
	mu  sync.Mutex
	sum work
}

func (t *totals) add(done work) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sum.decided += done.decided
	t.sum.waited += done.waited
	t.sum.lookups += done.lookups
	t.sum.lookupTime += done.lookupTime
	for i, stage := range done.stages {
		t.sum.stages[i].checked += stage.checked
		t.sum.stages[i].held += stage.held
		t.sum.stages[i].rejected += stage.rejected
		t.sum.stages[i].took += stage.took
	}
}

func (t *totals) report(stats *Stats) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i, c := range t.sum.stages {
		passed := c.checked - c.held - c.rejected
		stats.Stages = append(stats.Stages, StageStats{
			Stage: i + 1, Name: stages[i].name, Checked: c.checked, Passed: passed, Held: c.held, Rejected: c.rejected,
			PassRate: share(passed, c.checked), Latency: meanMillis(c.took, c.checked),
		})
	}
	stats.LookupLatency = meanMillis(t.sum.lookupTime, t.sum.lookups)
	stats.VerdictLatency = meanMillis(t.sum.waited, t.sum.decided)
}

// share is 0 while there is nothing to divide by.
func share(part, whole int64) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

func meanMillis(sum time.Duration, count int64) float64 {
	return share(int64(sum), count) / float64(time.Millisecond)
}

// Stats sums up the screening of one game in all of its rounds, or of every game if gameID is empty.
func (s *Service) Stats(ctx context.Context, gameID string) (Stats, error) {
	games, err := s.games(ctx, gameID)
	if err != nil {
		return Stats{}, err
	}
	counts, err := s.options.Store.CountScreened(ctx, games)
	if err != nil {
		return Stats{}, fmt.Errorf("count the screened scores: %w", err)
	}
	waiting, err := s.options.Store.CountFlagged(ctx, games, AwaitingReview)
	if err != nil {
		return Stats{}, fmt.Errorf("count the review queue: %w", err)
	}
	screened := counts.Received - counts.Undecided
	passed := screened - counts.Held - counts.Rejected
	stats := Stats{
		Screened: screened, Pending: counts.Undecided, Passed: passed, Held: counts.Held, Rejected: counts.Rejected,
		Appeals: counts.Appeals, Overturned: counts.Overturned, Waiting: waiting, SetAside: counts.DeadLetters,
		PassRate: share(passed, screened), HoldRate: share(counts.Held, screened), RejectRate: share(counts.Rejected, screened),
		AppealRate: share(counts.Appeals, counts.Rejections),
	}
	s.totals.report(&stats)
	ctx, cancel := context.WithTimeout(ctx, lagTimeout)
	defer cancel()
	if lag, problem := s.options.Queue.Lag(ctx); problem != nil {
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
