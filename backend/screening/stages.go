package screening

import (
	"math"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/ranking"
)

const (
	rateWindow = time.Minute
	// fewestAnswers is how many it takes for their times to show more than luck.
	fewestAnswers = 5
	// unluckyShare of answers or more being wrong looks like guessing, which is quick but gains nothing.
	unluckyShare = 0.2
)

// past is what the stages know of a player.
type past struct {
	received []backend.Millis // when their earlier submissions came, in order
	scores   []int64          // those that stand, in order
}

func (p *past) latest() []int64 { return p.scores[max(0, len(p.scores)-ranking.HistoryWindow):] }

// judge applies one game's settings.
type judge struct {
	game *backend.Game
	backend.Thresholds
	low, high int64
}

func newJudge(game *backend.Game) *judge {
	low, high, _ := ranking.PlausibleRange(game) // checked when it was set
	return &judge{game, game.Anticheat.Limits(), low, high}
}

// stages are run in order. Each returns nil for a score that it passes.
var stages = [...]struct {
	name  string
	check func(*judge, *backend.Record, *past) *backend.Verdict
}{
	{"basic", (*judge).basic}, {"history", (*judge).history}, {"behaviour", (*judge).behaviour},
}

// verdict returns nil for a score that passes. One that is held goes on, as a later stage may reject it.
func (j *judge) verdict(pending *backend.Record, player *past, counts *stageCounts) (verdict *backend.Verdict) {
	for i, stage := range stages {
		started := time.Now()
		found := stage.check(j, pending, player)
		counts[i].note(found, time.Since(started))
		if found == nil || verdict != nil && found.Status != backend.Rejected {
			continue
		}
		found.Was, found.Stage, found.History = backend.Pending, i+1, slices.Clone(player.latest())
		if verdict = found; found.Status == backend.Rejected {
			break
		}
	}
	return verdict
}

func reject(reason backend.Reason, evidence backend.Evidence) *backend.Verdict {
	return &backend.Verdict{Status: backend.Rejected, Reason: reason, Evidence: evidence}
}

func hold(reason backend.Reason, evidence backend.Evidence) *backend.Verdict {
	return &backend.Verdict{Status: backend.Suspicious, Reason: reason, Evidence: evidence}
}

// points turns a count of the game's units into the number that a person reads.
func (j *judge) points(units float64) float64 { return units / math.Pow10(j.game.Decimals) }

func (j *judge) basic(pending *backend.Record, player *past) *backend.Verdict {
	score, seconds := j.points(float64(pending.Score)), float64(pending.TimeSpent)/1000
	switch {
	case pending.Score < j.low:
		return reject(backend.ImplausibleScore, backend.Evidence{"score": score, "min_score": j.points(float64(j.low))})
	case pending.Score > j.high:
		return reject(backend.ImplausibleScore, backend.Evidence{"score": score, "max_score": j.points(float64(j.high))})
	case seconds > 0 && (seconds < j.MinSeconds || j.MaxSeconds > 0 && seconds > j.MaxSeconds):
		return reject(backend.ImplausibleTime, backend.Evidence{"seconds": seconds, "min_seconds": j.MinSeconds, "max_seconds": j.MaxSeconds})
	case j.game.Anticheat.RequireSummary && pending.Details().Summary == nil:
		return reject(backend.SummaryMissing, nil)
	}
	if limit := j.game.Anticheat.MaxPerMinute; limit > 0 && len(player.received) >= limit {
		if within := pending.At.Time().Sub(player.received[len(player.received)-limit].Time()); within < rateWindow {
			return reject(backend.TooFrequent, backend.Evidence{"max_per_minute": float64(limit), "within_seconds": within.Seconds()})
		}
	}
	return nil
}

// history never rejects, as people do have breakthroughs. Nor does it doubt a score that the player has
// made before.
func (j *judge) history(pending *backend.Record, player *past) *backend.Verdict {
	scores, better := player.latest(), 1.0
	if j.game.Order == backend.Ascending {
		better = -1
	}
	if j.Sigmas == 0 || len(scores) < j.MinHistory ||
		slices.ContainsFunc(scores, func(score int64) bool { return better*float64(score-pending.Score) >= 0 }) {
		return nil
	}
	mean, sigma := moments(scores)
	sigma = max(sigma*widening(len(scores)), j.SigmaFloor*math.Abs(mean), 1)
	deviations := better * (float64(pending.Score) - mean) / sigma
	if deviations <= j.Sigmas {
		return nil
	}
	return hold(backend.UnusualScore, backend.Evidence{
		"mean": j.points(mean), "sigma": j.points(sigma), "deviations": deviations, "sigmas": j.Sigmas, "scores": float64(len(scores)),
	})
}

// widening allows for how little a few scores say of the next: it is the standard deviation of Student's
// predictive distribution over the sample's. It falls from 1.55 for five scores to 1.08 for twenty.
func widening(scores int) float64 {
	n := float64(scores)
	return math.Sqrt((1 + 1/n) * (n - 1) / max(n-3, 1))
}

// behaviour rejects only what no person does: many answers, all instant, and nearly all right.
func (j *judge) behaviour(pending *backend.Record, _ *past) *backend.Verdict {
	summary := pending.Details().Summary
	if summary == nil {
		return nil
	}
	times, count, correct := make([]float64, len(summary.Answers)), float64(len(summary.Answers)), 0.0
	for i, answer := range summary.Answers {
		if times[i] = answer.Seconds; answer.Correct {
			correct++
		}
	}
	slices.Sort(times)
	median, slowest := times[len(times)/2], times[len(times)-1]
	telling := len(times) >= fewestAnswers && count-correct < unluckyShare*count
	if allInstant := slowest < j.MinAnswerSeconds; allInstant || telling && median < j.MinAnswerSeconds {
		evidence := backend.Evidence{
			"answers": count, "correct": correct, "median_seconds": median, "slowest_seconds": slowest, "min_answer_seconds": j.MinAnswerSeconds,
		}
		if allInstant && telling {
			return reject(backend.InstantAnswers, evidence)
		}
		return hold(backend.InstantAnswers, evidence)
	}
	if mean, sigma := moments(times); telling && sigma < j.MinSpread*mean {
		return hold(backend.UniformAnswers, backend.Evidence{"answers": count, "correct": correct, "spread": sigma / mean, "min_spread": j.MinSpread})
	}
	return nil
}

// moments returns the mean and the standard deviation of a sample.
func moments[T int64 | float64](sample []T) (mean, sigma float64) {
	var squares float64
	for i, value := range sample {
		step := float64(value) - mean
		mean += step / float64(i+1)
		squares += step * (float64(value) - mean)
	}
	return mean, math.Sqrt(squares / float64(max(len(sample)-1, 1)))
}
