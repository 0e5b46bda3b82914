package screening

import (
	"cmp"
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
	// guessingShare of answers or more being wrong looks like guessing, which is quick but gains nothing.
	guessingShare = 0.2
)

// past is what the stages know of a player.
type past struct {
	received []backend.Millis  // when their earlier submissions came, in order
	scores   []int64           // those that are confirmed and not voided, in order
	changes  []*backend.Record // the records that renamed or moved them
}

func (p *past) latest() []int64 { return p.scores[max(0, len(p.scores)-ranking.HistoryWindow):] }

// checker runs the stages with one game's settings.
type checker struct {
	game      *backend.Game
	limits    backend.Thresholds
	low, high int64 // the plausible scores
}

func newChecker(game *backend.Game) *checker {
	low, high, _ := ranking.PlausibleRange(game) // checked when it was set
	return &checker{game, game.Anticheat.Limits(), low, high}
}

// stages are run in order. Each returns nil for a score that it passes.
var stages = [...]struct {
	name  string
	check func(*checker, *backend.Record, *past) *backend.Verdict
}{
	{"basic", (*checker).basic}, {"history", (*checker).history}, {"behaviour", (*checker).behaviour},
}

// verdict returns nil for a score that passes. One that is held goes on, as a later stage may reject it.
func (c *checker) verdict(pending *backend.Record, player *past, done *work) *backend.Verdict {
	var firstHold *backend.Verdict
	for i, stage := range stages {
		started := time.Now()
		found := stage.check(c, pending, player)
		done.stages[i].took += time.Since(started)
		done.stages[i].checked++
		if found == nil {
			continue
		}
		found.Was = backend.Pending
		found.Stage = i + 1
		found.History = slices.Clone(player.latest())
		if found.Status == backend.Rejected {
			done.stages[i].rejected++
			return found
		}
		done.stages[i].held++
		firstHold = cmp.Or(firstHold, found)
	}
	return firstHold
}

func reject(reason backend.Reason, evidence backend.Evidence) *backend.Verdict {
	return &backend.Verdict{Status: backend.Rejected, Reason: reason, Evidence: evidence}
}

func hold(reason backend.Reason, evidence backend.Evidence) *backend.Verdict {
	return &backend.Verdict{Status: backend.Suspicious, Reason: reason, Evidence: evidence}
}

// points turns a count of the game's units into the number that a person reads.
func (c *checker) points(units float64) float64 { return units / math.Pow10(c.game.Decimals) }

func (c *checker) basic(pending *backend.Record, player *past) *backend.Verdict {
	score := c.points(float64(pending.Score))
	seconds := float64(pending.TimeSpent) / 1000
	tooQuick := seconds > 0 && seconds < c.limits.MinSeconds // 0 is a score with no time
	tooSlow := c.limits.MaxSeconds > 0 && seconds > c.limits.MaxSeconds
	switch {
	case pending.Score < c.low:
		return reject(backend.ImplausibleScore, backend.Evidence{"score": score, "min_score": c.points(float64(c.low))})
	case pending.Score > c.high:
		return reject(backend.ImplausibleScore, backend.Evidence{"score": score, "max_score": c.points(float64(c.high))})
	case tooQuick, tooSlow:
		return reject(backend.ImplausibleTime, backend.Evidence{"seconds": seconds, "min_seconds": c.limits.MinSeconds, "max_seconds": c.limits.MaxSeconds})
	case c.game.Anticheat.RequireSummary && pending.Details().Summary == nil:
		return reject(backend.SummaryMissing, nil)
	}
	if limit := c.game.Anticheat.MaxPerMinute; limit > 0 && len(player.received) >= limit {
		if within := pending.At.Time().Sub(player.received[len(player.received)-limit].Time()); within < rateWindow {
			return reject(backend.TooFrequent, backend.Evidence{"max_per_minute": float64(limit), "within_seconds": within.Seconds()})
		}
	}
	return nil
}

// history never rejects, as people do have breakthroughs. Nor does it doubt a score that the player has
// made before.
func (c *checker) history(pending *backend.Record, player *past) *backend.Verdict {
	scores := player.latest()
	better := 1.0 // the sign of an improvement
	if c.game.Order == backend.Ascending {
		better = -1
	}
	madeBefore := slices.ContainsFunc(scores, func(score int64) bool { return better*float64(score-pending.Score) >= 0 })
	if c.limits.Sigmas == 0 || len(scores) < c.limits.MinHistory || madeBefore {
		return nil
	}
	mean, sigma := meanAndSigma(scores)
	sigma = max(sigma*widening(len(scores)), c.limits.SigmaFloor*math.Abs(mean), 1)
	deviations := better * (float64(pending.Score) - mean) / sigma
	if deviations <= c.limits.Sigmas {
		return nil
	}
	return hold(backend.UnusualScore, backend.Evidence{
		"mean": c.points(mean), "sigma": c.points(sigma), "deviations": deviations, "sigmas": c.limits.Sigmas, "scores": float64(len(scores)),
	})
}

// widening allows for how little a few scores say of the next: it is the standard deviation of Student's
// predictive distribution over the sample's. It falls from 1.55 for five scores to 1.08 for twenty.
func widening(scores int) float64 {
	n := float64(scores)
	return math.Sqrt((1 + 1/n) * (n - 1) / max(n-3, 1))
}

// behaviour rejects only what no person does: many answers, all instant, and nearly all right.
func (c *checker) behaviour(pending *backend.Record, _ *past) *backend.Verdict {
	summary := pending.Details().Summary
	if summary == nil {
		return nil
	}
	var times []float64
	var correct float64
	for _, answer := range summary.Answers {
		times = append(times, answer.Seconds)
		if answer.Correct {
			correct++
		}
	}
	slices.Sort(times)
	median, slowest := times[len(times)/2], times[len(times)-1]
	count := float64(len(times))
	beyondLuck := count >= fewestAnswers && count-correct < guessingShare*count
	allInstant := slowest < c.limits.MinAnswerSeconds
	if allInstant || beyondLuck && median < c.limits.MinAnswerSeconds {
		evidence := backend.Evidence{
			"answers": count, "correct": correct, "median_seconds": median, "slowest_seconds": slowest, "min_answer_seconds": c.limits.MinAnswerSeconds,
		}
		if allInstant && beyondLuck {
			return reject(backend.InstantAnswers, evidence)
		}
		return hold(backend.InstantAnswers, evidence)
	}
	if mean, sigma := meanAndSigma(times); beyondLuck && sigma < c.limits.MinSpread*mean {
		return hold(backend.UniformAnswers, backend.Evidence{"answers": count, "correct": correct, "spread": sigma / mean, "min_spread": c.limits.MinSpread})
	}
	return nil
}

// meanAndSigma returns the mean and the standard deviation of a sample.
func meanAndSigma[T int64 | float64](sample []T) (mean, sigma float64) {
	var squares float64
	for i, value := range sample {
		step := float64(value) - mean
		mean += step / float64(i+1)
		squares += step * (float64(value) - mean)
	}
	return mean, math.Sqrt(squares / float64(max(len(sample)-1, 1)))
}
