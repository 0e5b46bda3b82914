package backend

import (
	"slices"
	"time"
)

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

	// These are for the admin alone, since a freeze hides even the first score.
	HasScores   *bool `json:"has_scores,omitempty"`
	RulesLocked *bool `json:"rules_locked,omitempty"`
	// Versions is for the admin too, who sends some of them back with an action.
	Versions Versions `json:"versions,omitempty"`
}

// Info returns what anyone may know of the game.
func (g *Game) Info(now time.Time) GameInfo {
	info := g.FullInfo(now)
	info.HideDefences()
	info.Departments = slices.Clip(g.Departments[:len(g.Departments)-g.HeldDepartments])
	return info
}

// HideDefences takes out what would help someone to get a false score or a rude name past the checks.
func (info *GameInfo) HideDefences() {
	info.Anticheat.Thresholds = nil
	info.BlockedNames = nil
}

// FullInfo adds what only the admin may know.
func (g *Game) FullInfo(now time.Time) GameInfo {
	rules := g.Rules
	rules.Timezone = g.Calendar.Zone().String() // a name that browsers know
	settings := g.Settings
	settings.BlockedNames = append([]string{}, g.BlockedNames...)
	return GameInfo{
		ID: g.ID, Rules: rules, Settings: settings,
		MinScore: g.Points(g.MinScore), MaxScore: g.Points(g.MaxScore),
		Frozen: g.FrozenAt != 0, Closed: g.Closed, Status: g.PhaseAt(now),
		Round: g.Round, Podium: g.Podium, Anticheat: g.Anticheat, CreatedAt: g.CreatedAt,
	}
}
