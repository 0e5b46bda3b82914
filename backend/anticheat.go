package backend

import "encoding/json"

// Anticheat is how a game's scores are screened. Thresholds is nil where the public sees it.
type Anticheat struct {
	Enabled        bool `json:"enabled"`
	MaxPerMinute   int  `json:"max_per_minute"` // 0 is no limit
	RequireSummary bool `json:"require_summary"`
	*Thresholds
}

// Thresholds are the limits that a cheat must not learn. A zero limit is not checked.
type Thresholds struct {
	MinScore   *json.Number `json:"min_score"`
	MaxScore   *json.Number `json:"max_score"`
	MinSeconds float64      `json:"min_seconds"`
	MaxSeconds float64      `json:"max_seconds"`

	Sigmas     float64 `json:"sigmas"`
	MinHistory int     `json:"min_history"`
	SigmaFloor float64 `json:"sigma_floor"` // as a share of the mean

	MinAnswerSeconds float64 `json:"min_answer_seconds"`
	MinSpread        float64 `json:"min_spread"` // as a share of the mean
}

// Limits returns a copy of the thresholds.
func (a Anticheat) Limits() Thresholds {
	if a.Thresholds == nil {
		return Thresholds{}
	}
	return *a.Thresholds
}

// Summary is the game client's account of how a score was made.
type Summary struct {
	Answers []Answer `json:"answers"`
}

// Answer is one question of a Summary.
type Answer struct {
	Seconds float64 `json:"seconds"`
	Correct bool    `json:"correct"`
}

// Verdict moves a score from one status to another. Its JSON form is a stored format.
type Verdict struct {
	Status Status `json:"status"`
	Was    Status `json:"was"`
	Reason Reason `json:"reason,omitempty"`

	// What screening found.
	Stage    int      `json:"stage,omitempty"`
	Evidence Evidence `json:"evidence,omitempty"`
	History  []int64  `json:"history,omitempty"` // the player's confirmed scores at the time

	Text string `json:"text,omitempty"` // the player's appeal, or the admin's note
}

// Evidence names the figures behind a verdict. Only the admin sees them.
type Evidence map[string]float64

// Reason says why a score does not count.
type Reason string

// The reasons.
const (
	ImplausibleScore Reason = "implausible_score"
	ImplausibleTime  Reason = "implausible_time"
	TooFrequent      Reason = "too_frequent"
	SummaryMissing   Reason = "summary_missing"
	UnusualScore     Reason = "unusual_score"
	InstantAnswers   Reason = "instant_answers"
	UniformAnswers   Reason = "uniform_answers"
	AdminRejected    Reason = "admin_rejected"
	RoundOver        Reason = "round_over"
)

// Text is what the player is told. It gives no threshold away.
func (r Reason) Text() Text { return reasons[r] }

var reasons = map[Reason]Text{
	ImplausibleScore: {"This score is outside what the game considers possible.", "该成绩超出了本游戏的合理范围。"},
	ImplausibleTime:  {"The time taken is not plausible for this game.", "用时不在本游戏的合理范围内。"},
	TooFrequent:      {"Scores were submitted too often. Wait a minute before the next.", "提交过于频繁，请等待一分钟后再提交。"},
	SummaryMissing:   {"This game needs a record of the play with each score.", "本游戏要求随成绩一起提交答题记录。"},
	UnusualScore:     {"This score is far better than your earlier ones.", "该成绩远好于你以往的成绩。"},
	InstantAnswers:   {"The answers came too quickly for the questions to have been read.", "作答速度过快，不像是读题后的作答。"},
	UniformAnswers:   {"The timing of the answers looks automated.", "作答节奏疑似由程序生成。"},
	AdminRejected:    {"An administrator reviewed this score and rejected it.", "管理员审核后未通过该成绩。"},
	RoundOver:        {"The round ended before this score was confirmed.", "该成绩确认之前，本轮比赛已经结束。"},
}

// Refusals of an appeal.
var (
	ErrNotAppealable = Define(Conflict, "not_appealable",
		"only a rejected score can be appealed", "只有未通过的成绩可以申诉")
	ErrAlreadyAppealed = Define(Conflict, "already_appealed",
		"this score has been appealed once already", "该成绩已经申诉过一次")
)
