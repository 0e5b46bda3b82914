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
	Score       backend.Decimal  `json:"score"`
	TimeSpent   backend.Decimal  `json:"time_spent,omitzero"`
	SubmittedAt time.Time        `json:"submitted_at"`
	Metadata    json.RawMessage  `json:"metadata,omitempty"`
	ScoreChange *backend.Decimal `json:"score_change,omitempty"` // on a board of chosen players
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
	}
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
