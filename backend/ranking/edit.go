package ranking

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
)

// Limits on a game's settings.
const (
	MaxDepartments  = 5000
	MaxDescription  = 1000
	MaxDecimals     = 6
	maxAttempts     = 1_000_000
	maxPrizes       = 1000
	maxPartitions   = 64
	MaxParts        = 1000
	maxBlockedNames = 200
	// maxCounted bounds the best members of a group, who are read again whenever one of its members scores.
	maxCounted    = 100
	maxMinMembers = 1_000_000
)

// Edit changes the fields of a game that it mentions.
type Edit struct {
	Name         *string                      `json:"game_name"`
	Description  *string                      `json:"description"`
	Accent       *string                      `json:"accent"`
	Departments  *[]string                    `json:"departments"`
	Submit       *backend.Policy              `json:"submit"`
	Visibility   *backend.Visibility          `json:"visibility"`
	MaxAttempts  Nullable[int]                `json:"max_attempts"`
	OpensAt      Nullable[string]             `json:"opens_at"`
	ClosesAt     Nullable[string]             `json:"closes_at"`
	Prizes       *int                         `json:"prizes"`
	ScoreType    *backend.ScoreType           `json:"score_type"`
	Order        *backend.Order               `json:"order"`
	Ties         *backend.Ties                `json:"ties"`
	Decimals     *int                         `json:"decimals"`
	Timing       *backend.Timing              `json:"timing"`
	Format       *backend.ScoreFormat         `json:"score_format"`
	Parts        Nullable[backend.Parts]      `json:"parts"`
	GroupScore   Nullable[backend.GroupScore] `json:"group_score"`
	BlockedNames *[]string                    `json:"blocked_names"`
	Dimensions   *[]calendar.Dimension        `json:"dimensions"`
	Timezone     *string                      `json:"timezone"`
	DayStartsAt  *string                      `json:"day_starts_at"`
	WeekStartsOn *string                      `json:"week_starts_on"`
	Seasons      Nullable[*SeasonsEdit]       `json:"season"`
	Partitions   *int                         `json:"partitions"`
	Anticheat    *AnticheatEdit               `json:"anticheat"`
	Tiers        *[]backend.Tier              `json:"tiers"`
	MinScore     Nullable[json.Number]        `json:"min_score"`
	MaxScore     Nullable[json.Number]        `json:"max_score"`
}

// WithDefaultZone takes a blank time zone to mean that one.
func (edit Edit) WithDefaultZone(zone string) Edit {
	if edit.Timezone != nil && *edit.Timezone == "" {
		edit.Timezone = &zone
	}
	return edit
}

// ApplyEdit returns a copy of the game with the edit made, and the names of the fields that changed.
// Once the round has a score, a rule that would change its meaning is refused.
func ApplyEdit(game *backend.Game, edit Edit, roundHasScores bool) (*backend.Game, []string, error) {
	e := editor{Game: *game}
	e.settings(edit)
	e.accent(edit.Accent)
	e.rules(edit)
	e.calendar(edit)
	e.parts(edit.Parts)
	e.groupScore(edit.GroupScore)
	e.bounds(edit, game)
	e.tiers(edit.Tiers)
	e.anticheat(edit.Anticheat)
	if e.err != nil {
		return nil, nil, e.err
	}
	var changed []string
	for _, field := range []struct {
		name          string
		before, after any
		locked        bool
	}{
		{"game_name", game.Name, e.Name, false},
		{"description", game.Description, e.Description, false},
		{"accent", game.Accent, e.Accent, false},
		{"departments", game.Departments, e.Departments, false},
		{"submit", game.Submit, e.Submit, false},
		{"visibility", game.Visibility, e.Visibility, false},
		{"max_attempts", game.MaxAttempts, e.MaxAttempts, false},
		{"opens_at", game.OpensAt, e.OpensAt, false},
		{"closes_at", game.ClosesAt, e.ClosesAt, false},
		{"prizes", game.Prizes, e.Prizes, false},
		{"tiers", game.Tiers, e.Tiers, false},
		{"group_score", game.GroupScore, e.GroupScore, false},
		{"blocked_names", game.BlockedNames, e.BlockedNames, false},
		{"anticheat", game.Anticheat, e.Anticheat, false},
		{"partitions", game.Partitions, e.Partitions, roundHasScores},
		{"ties", game.Ties, e.Ties, false},
		{"score_type", game.ScoreType, e.ScoreType, roundHasScores},
		{"order", game.Order, e.Order, roundHasScores},
		{"score_format", game.Format, e.Format, roundHasScores},
		{"parts", game.Parts, e.Parts, roundHasScores && !ExtendsParts(game.Parts, e.Parts)},
		{"decimals", game.Decimals, e.Decimals, roundHasScores},
		{"timing", game.Timing, e.Timing, roundHasScores},
		{"season", game.Seasons, e.Seasons, roundHasScores},
		{"dimensions", game.Dimensions, e.Dimensions, roundHasScores},
		{"timezone", game.Timezone, e.Timezone, roundHasScores},
		{"day_starts_at", game.DayStartsAt, e.DayStartsAt, roundHasScores},
		{"week_starts_on", game.WeekStartsOn, e.WeekStartsOn, roundHasScores},
		{"min_score", game.MinScore, e.MinScore, false},
		{"max_score", game.MaxScore, e.MaxScore, false},
	} {
		if reflect.DeepEqual(field.before, field.after) {
			continue
		}
		if field.locked {
			return nil, nil, backend.ErrRuleLocked.On(field.name)
		}
		changed = append(changed, field.name)
	}
	return &e.Game, changed, nil
}

// editor keeps the first thing that was wrong with an edit.
type editor struct {
	backend.Game
	err *backend.Error
}

func (e *editor) fail(err *backend.Error) { e.err = cmp.Or(e.err, err) }

func (e *editor) settings(edit Edit) {
	if edit.Name != nil {
		name, err := CleanText("game_name", *edit.Name, MaxName)
		e.fail(err)
		e.Name = name
		if e.Name == "" {
			e.fail(backend.ErrRequired.On("game_name"))
		}
	}
	if edit.Description != nil {
		e.Description = strings.TrimSpace(strings.ReplaceAll(*edit.Description, "\r\n", "\n"))
		e.fail(CheckText("description", strings.ReplaceAll(e.Description, "\n", " "), MaxDescription))
	}
	if edit.Departments != nil {
		e.Departments = e.names("departments", *edit.Departments, MaxDepartments, MaxGroupName)
	}
	if edit.BlockedNames != nil {
		e.BlockedNames = orNil(e.names("blocked_names", *edit.BlockedNames, maxBlockedNames, MaxName))
	}
	choose(e, "submit", &e.Submit, edit.Submit, backend.OpenToAll, backend.ServerOnly, backend.RosterOnly, backend.PlayerOnly)
	choose(e, "visibility", &e.Visibility, edit.Visibility, backend.Public, backend.Unlisted, backend.Private)
	if edit.MaxAttempts.Present {
		e.count("max_attempts", &e.MaxAttempts, &edit.MaxAttempts.Value, maxAttempts)
	}
	e.count("prizes", &e.Prizes, edit.Prizes, maxPrizes)
	e.moment("opens_at", &e.OpensAt, edit.OpensAt)
	e.moment("closes_at", &e.ClosesAt, edit.ClosesAt)
	if e.OpensAt != nil && e.ClosesAt != nil && !e.OpensAt.Before(*e.ClosesAt) {
		e.fail(backend.ErrBadValue.On("closes_at", backend.Text{English: "later than the opening time", Chinese: "晚于开始时间的时间"}))
	}
}

func (e *editor) rules(edit Edit) {
	choose(e, "score_type", &e.ScoreType, edit.ScoreType, backend.Highest, backend.Latest, backend.Cumulative)
	choose(e, "order", &e.Order, edit.Order, backend.Descending, backend.Ascending)
	choose(e, "ties", &e.Ties, edit.Ties, backend.EarliestWins, backend.SharedRank)
	wasNumber := e.Format != backend.AsTime
	choose(e, "score_format", &e.Format, edit.Format, backend.AsNumber, backend.AsTime)
	if wasNumber && e.Format == backend.AsTime && e.Decimals == 0 {
		e.Decimals = 3 // milliseconds, unless the edit says otherwise
	}
	e.count("decimals", &e.Decimals, edit.Decimals, MaxDecimals)
	choose(e, "timing", &e.Timing, edit.Timing, backend.TimeRequired, backend.TimeOptional, backend.Untimed)
	if n := edit.Partitions; n != nil {
		e.Partitions = *n
		if *n < 1 || *n > maxPartitions {
			e.fail(backend.OutOfRange("partitions", 1, maxPartitions, *n))
		}
	}
}

func (e *editor) bounds(edit Edit, before *backend.Game) {
	if e.err != nil {
		return
	}
	bound := func(field string, given Nullable[json.Number], old, widest int64) int64 {
		text := string(given.Value)
		if !given.Present && old != widest {
			text = before.Points(old).String() // it keeps its value if the decimals change
		}
		if text == "" {
			return widest
		}
		units, err := parseScore(field, json.Number(text), &e.Game)
		e.fail(err)
		return units
	}
	e.MinScore = bound("min_score", edit.MinScore, before.MinScore, -backend.MaxScore)
	if e.Format == backend.AsTime && e.MinScore == -backend.MaxScore {
		e.MinScore = 0 // or a negative time would win a race
	}
	e.MaxScore = bound("max_score", edit.MaxScore, before.MaxScore, backend.MaxScore)
	if e.MinScore > e.MaxScore {
		e.fail(backend.ErrBadValue.On("max_score", backend.Text{English: "at least the lowest score", Chinese: "不小于分数下限的数"}))
	}
}

func (e *editor) parts(given Nullable[backend.Parts]) {
	if given.Present {
		e.Parts = backend.Parts{Days: given.Value.Days, Names: orNil(e.names("parts", given.Value.Names, MaxParts, MaxGroupName))}
	}
	if e.Parts.IsSet() && e.ScoreType != backend.Cumulative {
		e.fail(errPartsAddUp.On("parts"))
	}
}

var errPartsAddUp = backend.Define(backend.Invalid, "invalid_value",
	"%s must be empty unless score_type is cumulative", "只有 score_type 为 cumulative 时才能填写%s").
	Plainly("%[1]s can be used only where scores add up", "只有分数累加的比赛才能使用%[1]s")

var errBestOfPartitions = backend.Define(backend.Invalid, "invalid_value",
	"%s cannot be set in a game with several partitions, whose groups rank only by the sum or the average of all their members",
	"有多个分区的游戏不能设置%s：其团体只能按全体成员的总分或平均分排名")

// groupScore replaces the whole rule, so that what is left out has its default.
func (e *editor) groupScore(given Nullable[backend.GroupScore]) {
	if rule := given.Value; given.Present {
		rule.By = cmp.Or(rule.By, backend.Average)
		choose(e, "group_score.by", &e.GroupScore.By, &rule.By, backend.Average, backend.Total)
		e.count("group_score.count", &e.GroupScore.Count, &rule.Count, maxCounted)
		e.count("group_score.min_members", &e.GroupScore.MinMembers, &rule.MinMembers, maxMinMembers)
	}
	if e.GroupScore.Count > 0 && e.Partitions > 1 {
		e.fail(errBestOfPartitions.On("group_score.count"))
	}
}

// names checks a list of names, and drops the blank ones and the repeats.
func (e *editor) names(list string, given []string, maxNames, maxLength int) []string {
	if len(given) > maxNames {
		e.fail(backend.ErrTooMany.On(list, maxNames))
	}
	seen := map[string]bool{"": true}
	names := []string{}
	for _, name := range given {
		name = e.listedName(list, name, maxLength)
		if key := Comparable(name); !seen[key] {
			seen[key] = true
			names = append(names, name)
		}
	}
	return names
}

// orNil gives an empty list the form in which it is read back from the log.
func orNil(names []string) []string {
	if len(names) == 0 {
		return nil
	}
	return names
}

// listedName checks one name in a list. Its length is no limit on the whole list, so people are told "each".
func (e *editor) listedName(list, name string, maxLength int) string {
	name, err := CleanText(list, name, maxLength)
	if err != nil && err.Is(backend.ErrTooLong) {
		err = err.Plainly("each name in %[1]s must be at most %[2]d characters", "%[1]s中的每个名称不能超过 %[2]d 个字符")
	}
	e.fail(err)
	return name
}

func (e *editor) count(field string, target, given *int, limit int) {
	if given == nil {
		return
	}
	if *given < 0 || *given > limit {
		e.fail(backend.OutOfRange(field, 0, limit, *given))
	}
	*target = *given
}

func (e *editor) moment(field string, target **time.Time, given Nullable[string]) {
	if !given.Present {
		return
	}
	at, err := ParseTime(field, given.Value)
	e.fail(err)
	if at.IsZero() {
		*target = nil
	} else if *target == nil || !at.Equal(**target) {
		*target = &at
	}
}

func choose[T ~string](e *editor, field string, target, given *T, allowed ...T) {
	if given == nil {
		return
	}
	if !slices.Contains(allowed, *given) {
		e.fail(backend.ErrNotOneOf.On(field, backend.List(allowed...), *given))
	}
	*target = *given
}

// Nullable is a JSON field for which null means "clear it" and absence means "leave it".
type Nullable[T any] struct {
	Present bool
	Value   T // zero for null
}

// UnmarshalJSON is called only for a field that is present.
func (n *Nullable[T]) UnmarshalJSON(data []byte) error {
	n.Present = true
	return json.Unmarshal(data, &n.Value)
}
