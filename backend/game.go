package backend

import (
	"slices"
	"time"

	"ladder/backend/calendar/zones"
)

// QuizID names the built-in game, the only one before the platform stage.
const QuizID = "quiz"

// GameKey tells a game from an earlier one with the same ID. It is never reused.
type GameKey int64

// ScoreType says how a player's attempts become one entry.
type ScoreType string

// The score types.
const (
	Highest    ScoreType = "highest"
	Latest     ScoreType = "latest"
	Cumulative ScoreType = "cumulative"
)

// Order says which end of the scale wins.
type Order string

// The orders.
const (
	Descending Order = "desc"
	Ascending  Order = "asc"
)

// Ties says how entries equal in score and time are numbered.
type Ties string

// The tie modes.
const (
	EarliestWins Ties = "earliest" // 1, 2, 3, 4
	SharedRank   Ties = "shared"   // 1, 2, 2, 4
)

// Dimension is the length of a board's period.
type Dimension string

// The dimensions.
const (
	Daily   Dimension = "daily"
	Weekly  Dimension = "weekly"
	Monthly Dimension = "monthly"
	AllTime Dimension = "alltime"
)

// Policy says who may enter scores, besides the organiser.
type Policy string

// The policies.
const (
	OpenToAll  Policy = "open"
	RosterOnly Policy = "roster"
	PlayerOnly Policy = "player"
	ServerOnly Policy = "server"
)

// Phase says whether a game takes scores.
type Phase string

// The phases.
const (
	Upcoming Phase = "upcoming"
	Open     Phase = "open"
	Closed   Phase = "closed"
)

// Rules decide the order of a game's boards. All but Ties lock with its first score.
type Rules struct {
	ScoreType  ScoreType   `json:"score_type"`
	Order      Order       `json:"order"`
	Ties       Ties        `json:"ties"`
	Decimals   int         `json:"decimals"`
	Dimensions []Dimension `json:"dimensions"`
	Timezone   string      `json:"timezone"`
	Partitions int         `json:"partitions"` // how many shards its players are spread over
}

// Settings are what the organiser may change at any time.
type Settings struct {
	Name        string     `json:"game_name"`
	Description string     `json:"description"`
	Departments []string   `json:"departments"` // empty accepts any
	Submit      Policy     `json:"submit"`
	MaxAttempts int        `json:"max_attempts"` // 0 is no cap
	OpensAt     *time.Time `json:"opens_at"`
	ClosesAt    *time.Time `json:"closes_at"`
	Prizes      int        `json:"prizes"`
	Tiers       []Tier     `json:"tiers"`
}

// Podium is the state of the prize-giving. Places are revealed from third to first.
type Podium struct {
	Shown    bool `json:"shown"`
	Revealed int  `json:"revealed"`
}

// PodiumPlaces is the number of places on the podium.
const PodiumPlaces = 3

// Game is a game's whole state at one point of its log. A published Game is never modified.
type Game struct {
	Key       GameKey   `json:"key,string"`
	ID        string    `json:"game_id"`
	Secret    string    `json:"secret"` // keys receipt ids and invitations; never shown
	CreatedAt time.Time `json:"created_at"`
	Rules
	Settings
	MinScore  int64     `json:"min_score"` // in units of the last decimal, as all scores are
	MaxScore  int64     `json:"max_score"`
	Round     int       `json:"round"`
	Closed    bool      `json:"closed"`
	Podium    Podium    `json:"podium"`
	Anticheat Anticheat `json:"anticheat"`
	Shards    []string  `json:"shards,omitempty"` // where each partition is, once that has been fixed
	// HeldDepartments counts those at the end of Departments that imports have added during this freeze.
	HeldDepartments int `json:"held_departments,omitempty"`

	// Positions in the log, 0 for none.
	Revision   int64 `json:"revision"` // the record that made this state
	RoundStart int64 `json:"round_start"`
	FrozenAt   int64 `json:"frozen_at"`
	RosterAt   int64 `json:"roster_at"`
}

// IsQuiz reports whether players are names within departments, rather than ids that a game chose.
func (g *Game) IsQuiz() bool { return g.ID == QuizID }

// KeptDimensions returns the dimensions that have boards. Without periods, only the all-time one has.
func (g *Game) KeptDimensions(periods bool) []Dimension {
	if periods {
		return g.Dimensions
	}
	return []Dimension{AllTime}
}

// Points shows a stored score as the number that was submitted.
func (g *Game) Points(units int64) Decimal { return Decimal{units, g.Decimals} }

// PhaseAt reports whether the game takes scores at that moment.
func (g *Game) PhaseAt(now time.Time) Phase {
	switch {
	case g.Closed, g.ClosesAt != nil && !now.Before(*g.ClosesAt):
		return Closed
	case g.OpensAt != nil && now.Before(*g.OpensAt):
		return Upcoming
	default:
		return Open
	}
}

// These three edit the copy that Batch.Change hands out, whose Revision is the change's own position.

// StartRound begins the next round, which is open and not frozen.
func (g *Game) StartRound() {
	g.Round++
	g.RoundStart, g.Closed, g.Podium = g.Revision, false, Podium{}
	g.EndFreeze()
}

// StartFreeze holds back the scores that follow.
func (g *Game) StartFreeze() { g.FrozenAt = g.Revision }

// EndFreeze publishes what was held back.
func (g *Game) EndFreeze() { g.FrozenAt, g.HeldDepartments = 0, 0 }

// GameInfo is the public view of a Game.
type GameInfo struct {
	ID string `json:"game_id"`
	Rules
	Settings
	MinScore  Decimal   `json:"min_score"`
	MaxScore  Decimal   `json:"max_score"`
	Frozen    bool      `json:"frozen"`
	Closed    bool      `json:"closed"`
	Status    Phase     `json:"status"`
	Round     int       `json:"round"`
	Podium    Podium    `json:"podium"`
	Anticheat Anticheat `json:"anticheat"`
	CreatedAt time.Time `json:"created_at"`
	HasScores *bool     `json:"has_scores,omitempty"` // for the admin alone: a freeze hides even the first score
}

// Info returns what anyone may know of the game.
func (g *Game) Info(now time.Time) GameInfo {
	info := g.FullInfo(now)
	info.Anticheat.Thresholds = nil
	info.Departments = slices.Clip(g.Departments[:len(g.Departments)-g.HeldDepartments])
	return info
}

// FullInfo adds what only the admin may know.
func (g *Game) FullInfo(now time.Time) GameInfo {
	rules := g.Rules
	rules.Timezone = zones.Stored(g.Timezone).String() // a name that browsers know
	return GameInfo{
		ID: g.ID, Rules: rules, Settings: g.Settings,
		MinScore: g.Points(g.MinScore), MaxScore: g.Points(g.MaxScore),
		Frozen: g.FrozenAt != 0, Closed: g.Closed, Status: g.PhaseAt(now),
		Round: g.Round, Podium: g.Podium, Anticheat: g.Anticheat, CreatedAt: g.CreatedAt,
	}
}
