package ranking

import (
	"cmp"
	"encoding/json"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
)

// Row is one line of a leaderboard.
type Row struct {
	Rank   int    `json:"rank"`
	UserID string `json:"user_id"`
	Name   string `json:"name"`
	backend.Groups
	Score       backend.Decimal            `json:"score"`
	TimeSpent   backend.Decimal            `json:"time_spent,omitzero"`
	SubmittedAt time.Time                  `json:"submitted_at"`
	Metadata    json.RawMessage            `json:"metadata,omitempty"`
	Parts       map[string]backend.Decimal `json:"parts,omitempty"`        // by name, of those on the game's list
	ScoreChange *backend.Decimal           `json:"score_change,omitempty"` // on a board of chosen players
}

// Percentile is the share of a board that is ranked behind a player, rounded down to 0.01.
func Percentile(behind, total int) backend.Decimal {
	return backend.Decimal{Units: int64(behind) * 10000 / int64(total), Places: 2}
}

// PercentileOf returns the percentile of a window's first player.
func PercentileOf(window backend.Window) backend.Decimal {
	return Percentile(window.Total-window.TieEnd, window.Total)
}

// Numbering gives ranks to consecutive entries of a board.
type Numbering struct {
	game     *backend.Game
	period   calendar.Period
	position int
	rank     int
	previous *backend.Entry
	partKeys []string // made when they are first needed
}

// NumberFrom starts at a position whose run of ties begins at tieStart.
func NumberFrom(game *backend.Game, period calendar.Period, position, tieStart int) Numbering {
	return Numbering{game: game, period: period, position: position, rank: tieStart + 1}
}

// Next returns the row of the next player.
func (n *Numbering) Next(player *backend.Player) Row {
	entry := player.Entry(n.period)
	if n.previous != nil && !sharesRank(n.game, entry, n.previous) {
		n.rank = n.position + 1
	}
	n.position++
	n.previous = entry
	return Row{
		Rank: n.rank, UserID: player.UserID, Name: cmp.Or(player.Name, player.UserID),
		Groups: player.Groups,
		Score:  n.game.Points(entry.Score), TimeSpent: backend.Seconds(entry.TimeSpent),
		SubmittedAt: entry.ReachedAt.Time(), Metadata: json.RawMessage(entry.Metadata),
		Parts: n.partsOf(player),
	}
}

func (n *Numbering) partsOf(player *backend.Player) map[string]backend.Decimal {
	if len(player.Parts) == 0 {
		return nil
	}
	if n.partKeys == nil {
		n.partKeys = PartKeys(n.game)
	}
	scores := map[string]backend.Decimal{}
	for i, key := range n.partKeys {
		if part := player.Parts[key].In(n.period); part != nil {
			scores[n.game.Parts.Names[i]] = n.game.Points(part.Score)
		}
	}
	return scores
}

func sharesRank(game *backend.Game, a, b *backend.Entry) bool {
	return game.Ties == backend.SharedRank && a.Score == b.Score && a.TimeSpent == b.TimeSpent
}

// Rows numbers a window's players.
func Rows(game *backend.Game, period calendar.Period, window backend.Window) []Row {
	numbering := NumberFrom(game, period, window.Start, window.TieStart)
	rows := make([]Row, len(window.Players))
	for i, player := range window.Players {
		rows[i] = numbering.Next(player)
	}
	return rows
}
