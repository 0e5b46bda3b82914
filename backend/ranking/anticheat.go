package ranking

import (
	"encoding/json"

	"ladder/backend"
)

// Limits on screening.
const (
	// HistoryWindow is how many of a player's latest scores a new one is compared with.
	HistoryWindow = 20
	maxAnswers    = 1000
	maxSeconds    = MaxTimeSpent / 1000
	maxPerMinute  = 1_000_000_000
)

// DefaultAnticheat is how a new game is screened.
func DefaultAnticheat() backend.Anticheat {
	return backend.Anticheat{Enabled: true, MaxPerMinute: 3, Thresholds: &backend.Thresholds{
		MinSeconds: 1, Sigmas: 3, MinHistory: 5, SigmaFloor: 0.1, MinAnswerSeconds: 0.6, MinSpread: 0.05,
	}}
}

// PlausibleRange returns the scores that screening lets through, in the game's units.
func PlausibleRange(game *backend.Game) (low, high int64, problem *backend.Error) {
	bound := func(field string, given *json.Number, widest int64) int64 {
		if given == nil || problem != nil {
			return widest
		}
		var units int64
		units, problem = parseScore(field, *given, game)
		return units
	}
	limits := game.Anticheat.Limits()
	low = bound("anticheat.min_score", limits.MinScore, -backend.MaxScore)
	high = bound("anticheat.max_score", limits.MaxScore, backend.MaxScore)
	return low, high, problem
}

// CheckSummary refuses a summary that is too long or has an impossible time. It may be nil.
func CheckSummary(summary *backend.Summary) *backend.Error {
	if summary == nil {
		return nil
	}
	if len(summary.Answers) > maxAnswers {
		return backend.ErrTooMany.On("summary.answers", maxAnswers)
	}
	for i, answer := range summary.Answers {
		if answer.Seconds < 0 || answer.Seconds > maxSeconds {
			return backend.OutOfRange("seconds", 0, maxSeconds, answer.Seconds).In("summary.answers", i)
		}
	}
	return nil
}

func (e *editor) anticheat(edit *AnticheatEdit) {
	if edit != nil {
		if edit.Enabled != nil {
			e.Anticheat.Enabled = *edit.Enabled
		}
		if edit.RequireSummary != nil {
			e.Anticheat.RequireSummary = *edit.RequireSummary
		}
		e.count("anticheat.max_per_minute", &e.Anticheat.MaxPerMinute, edit.MaxPerMinute, maxPerMinute)
		e.Anticheat.Thresholds = new(e.thresholds(edit))
	}
	low, high, problem := PlausibleRange(&e.Game) // a change of decimals may have spoilt it
	e.fail(problem)
	if low > high {
		e.fail(backend.ErrBadValue.On("anticheat.max_score", backend.Text{English: "at least the lowest score", Chinese: "不小于分数下限的数"}))
	}
}

func (e *editor) thresholds(edit *AnticheatEdit) backend.Thresholds {
	limits := e.Anticheat.Limits()
	number := func(field string, target, given *float64, limit int) {
		if given == nil {
			return
		}
		*target = *given
		if *given < 0 || *given > float64(limit) {
			e.fail(backend.OutOfRange("anticheat."+field, 0, limit, *given))
		}
	}
	bound := func(target **json.Number, given Nullable[json.Number]) {
		if given.Value != "" {
			*target = &given.Value
		} else if given.Present {
			*target = nil
		}
	}
	bound(&limits.MinScore, edit.MinScore)
	bound(&limits.MaxScore, edit.MaxScore)
	number("min_seconds", &limits.MinSeconds, edit.MinSeconds, maxSeconds)
	number("max_seconds", &limits.MaxSeconds, edit.MaxSeconds, maxSeconds)
	number("sigmas", &limits.Sigmas, edit.Sigmas, 1000)
	number("sigma_floor", &limits.SigmaFloor, edit.SigmaFloor, 100)
	number("min_answer_seconds", &limits.MinAnswerSeconds, edit.MinAnswerSeconds, maxSeconds)
	number("min_spread", &limits.MinSpread, edit.MinSpread, 1)
	if n := edit.MinHistory; n != nil {
		limits.MinHistory = *n
		if *n < 2 || *n > HistoryWindow {
			e.fail(backend.OutOfRange("anticheat.min_history", 2, HistoryWindow, *n))
		}
	}
	if limits.MaxSeconds > 0 && limits.MaxSeconds < limits.MinSeconds {
		e.fail(backend.ErrBadValue.On("anticheat.max_seconds",
			backend.Text{English: "at least the shortest time, or 0 for no limit", Chinese: "不小于最短用时的数，或用 0 表示不限"}))
	}
	return limits
}

// AnticheatEdit changes the screening settings that it mentions.
type AnticheatEdit struct {
	Enabled          *bool                 `json:"enabled"`
	MaxPerMinute     *int                  `json:"max_per_minute"`
	RequireSummary   *bool                 `json:"require_summary"`
	MinScore         Nullable[json.Number] `json:"min_score"`
	MaxScore         Nullable[json.Number] `json:"max_score"`
	MinSeconds       *float64              `json:"min_seconds"`
	MaxSeconds       *float64              `json:"max_seconds"`
	Sigmas           *float64              `json:"sigmas"`
	MinHistory       *int                  `json:"min_history"`
	SigmaFloor       *float64              `json:"sigma_floor"`
	MinAnswerSeconds *float64              `json:"min_answer_seconds"`
	MinSpread        *float64              `json:"min_spread"`
}
