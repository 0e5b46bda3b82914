package ranking

import (
	"encoding/json"
	"time"

	"ladder/backend"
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

// Attempt is one submission as the organiser sees it.
type Attempt struct {
	ID     string `json:"id"`
	UserID string `json:"user_id"`
	Name   string `json:"name"`
	backend.Groups
	Score       backend.Decimal `json:"score"`
	TimeSpent   backend.Decimal `json:"time_spent,omitzero"`
	SubmittedAt time.Time       `json:"submitted_at"`
	Status      backend.Status  `json:"status"`
	Hidden      bool            `json:"hidden"`
	Source      backend.Source  `json:"source"`
	Metadata    json.RawMessage `json:"metadata,omitempty"`
}
