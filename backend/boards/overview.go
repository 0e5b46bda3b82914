package boards

import (
	"context"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// Overview sums up a game's current boards.
type Overview struct {
	GameID     string             `json:"game_id"`
	Name       string             `json:"game_name"`
	Visibility backend.Visibility `json:"visibility"`
	// Participants is nil while the game's boards cannot be read.
	Participants     map[calendar.Dimension]int `json:"participants"`
	SubmissionsToday int64                      `json:"submissions_today"`
	Leader           *ranking.Row               `json:"leader"`
	Game             *backend.Game              `json:"-"`
}

// Overview returns a game's figures. It leaves GameID, Name, Visibility and Game to the caller, who needs them
// even if the boards cannot be read.
func (s *Service) Overview(ctx context.Context, gameID string) (Overview, error) {
	return withReader(ctx, s, View{GameID: gameID}, func(r *reader) (Overview, error) {
		now, dimensions := s.options.Clock(), s.layout.Dimensions(r.game)
		queries := make([]backend.Query, len(dimensions))
		for i, dimension := range dimensions {
			queries[i].Board = ranking.BoardOf(backend.Everyone, r.game.Calendar.SpanAt(dimension, now).Period)
		}
		overall := len(queries) - 1 // all time comes last
		queries[overall].Size = 1
		reading, err := r.tracker.Read(ctx, backend.Request{Queries: queries})
		if err != nil {
			return Overview{}, err
		}
		overview := Overview{Participants: map[calendar.Dimension]int{}, Leader: r.leaderOf(reading.Windows[overall])}
		for i, dimension := range dimensions {
			overview.Participants[dimension] = reading.Windows[i].Total
		}
		if reading.Day.Holds(backend.MillisOf(now)) {
			overview.SubmissionsToday = reading.Day.Scores
		}
		return overview, nil
	})
}

// leaderOf returns the first row of a window, or nil.
func (r *reader) leaderOf(window backend.Window) *ranking.Row {
	if len(window.Players) == 0 {
		return nil
	}
	return &r.rows(window)[0]
}
