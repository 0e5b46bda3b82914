package ranking

import (
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
)

// checkPart returns the part that a score is for, as the game spells it. Where parts are days, a score that
// names none is for the day on which it is submitted.
func checkPart(game *backend.Game, part string, submittedAt time.Time) (string, *backend.Error) {
	part, err := CleanText("part", part, MaxGroupName)
	switch {
	case err != nil:
		return "", err
	case game.Parts.Days:
		return checkDay(game, part, submittedAt)
	case part != "" && game.ScoreType != backend.Cumulative:
		return "", errPartsAddUp.On("part")
	case !game.Parts.IsSet():
		return part, nil
	case part == "":
		return "", backend.ErrRequired.On("part")
	}
	part, listed := AsListed(game.Parts.Names, part)
	if !listed {
		return "", backend.ErrUnknownPart.On("part", part)
	}
	return part, nil
}

func checkDay(game *backend.Game, day string, submittedAt time.Time) (string, *backend.Error) {
	if day == "" {
		return game.Calendar.SpanAt(calendar.Daily, submittedAt).Period.Label(), nil
	}
	date, err := ParseDate("part", day)
	if err != nil {
		return "", err
	}
	if game.Calendar.SpanOn(calendar.Daily, date).Start.After(submittedAt) {
		return "", backend.ErrBadValue.On("part", backend.Text{English: "today or an earlier day", Chinese: "今天或更早的日期"})
	}
	return day, nil
}

// DayOf returns the day that a checked score is for, in a game whose parts are days.
func DayOf(game *backend.Game, score *backend.Record) calendar.Span {
	date, _ := ParseDate("part", score.Details().Part)
	return game.Calendar.SpanOn(calendar.Daily, date)
}

// MoveIntoDay makes a score for an earlier day count as received at the end of that day. It then falls into
// that day's periods, and replaces whatever came before it. now is when the score is logged.
func MoveIntoDay(game *backend.Game, score *backend.Record, now time.Time) {
	if !game.Parts.Days || score.Details().Part == "" { // a lifetime score is for no day
		return
	}
	if score.SubmittedAt == 0 {
		score.SubmittedAt = backend.MillisOf(now)
	}
	day := DayOf(game, score)
	score.SubmittedAt = min(max(score.SubmittedAt, backend.MillisOf(day.Start), 1), backend.MillisOf(day.End)-1)
}

// replacePart makes an attempt the score of a part in its period, and turns it into what that adds to the
// total. It reports false, and changes nothing, if the part has a score that was submitted later.
func replacePart(player *backend.Player, key string, attempt *backend.Entry, receivedAt int64) bool {
	latest := backend.PartScore{
		Period: attempt.Period, Score: attempt.Score, TimeSpent: attempt.TimeSpent, SubmittedAt: attempt.ReachedAt, ReceivedAt: receivedAt,
	}
	earlier := player.Parts[key].In(attempt.Period)
	switch {
	case earlier == nil:
		put(&player.Parts, key, append(player.Parts[key], latest))
	case earlier.IsAfter(latest):
		return false
	default:
		attempt.Score -= earlier.Score
		attempt.TimeSpent -= earlier.TimeSpent
		*earlier = latest
	}
	return true
}

// blankLapsedParts gives a player an empty part for each one in their history that has no score left, so
// that the ranks forget it.
func blankLapsedParts(player *backend.Player, history []backend.Record) {
	for i := range history {
		if key := Comparable(history[i].Details().Part); key != "" && player.Parts[key] == nil {
			put(&player.Parts, key, nil)
		}
	}
}

// PartKeys returns the key of each part on a game's list.
func PartKeys(game *backend.Game) []string {
	keys := make([]string, len(game.Parts.Names))
	for i, name := range game.Parts.Names {
		keys[i] = Comparable(name)
	}
	return keys
}

// ExtendsParts reports whether a list of parts still has every part that it had, in whatever order.
func ExtendsParts(before, after backend.Parts) bool {
	isGone := func(name string) bool { return !slices.Contains(after.Names, name) }
	return len(before.Names) > 0 && !slices.ContainsFunc(before.Names, isGone)
}

// PartResult is the attempt that stands for one part of a player's total.
type PartResult struct {
	ID        string          `json:"id,omitempty"` // for the organiser only, as it opens the receipt
	Score     backend.Decimal `json:"score"`
	TimeSpent backend.Decimal `json:"time_spent,omitzero"`
	Record    *backend.Record `json:"-"`
}

func timeOf(score *backend.Record) backend.PartScore {
	return backend.PartScore{SubmittedAt: score.SubmittedAt, ReceivedAt: score.ReceivedAt()}
}

// PartResults returns a player's parts by name, given their history. What a freeze at frozenAt holds back
// is left out, unless that is 0.
func PartResults(game *backend.Game, userID string, history []backend.Record, frozenAt int64) map[string]PartResult {
	history = BeforeFreeze(history, frozenAt)
	corrections := CorrectionsOf(history)
	latest := map[string]*backend.Record{}
	for i := range history {
		score := &history[i]
		key := Comparable(score.Details().Part)
		isPart := score.Kind == backend.KindScore && key != ""
		if !isPart || !corrections.Stands(score, userID) {
			continue
		}
		if earlier := latest[key]; earlier == nil || timeOf(score).IsAfter(timeOf(earlier)) {
			latest[key] = corrections.Amended(score)
		}
	}
	results := make(map[string]PartResult, len(latest))
	for _, score := range latest {
		results[score.Detail.Part] = PartResult{score.ID, game.Points(score.Score), backend.Seconds(score.TimeSpent), score}
	}
	return results
}
