package backend

import (
	"encoding/json"
	"time"
)

// Row is one line of a leaderboard.
type Row struct {
	Rank        int             `json:"rank"`
	UserID      string          `json:"user_id"`
	Name        string          `json:"name"`
	Department  string          `json:"department,omitempty"`
	Region      string          `json:"region,omitempty"`
	Score       Decimal         `json:"score"`
	TimeSpent   Decimal         `json:"time_spent,omitzero"`
	SubmittedAt time.Time       `json:"submitted_at"`
	Metadata    json.RawMessage `json:"metadata,omitempty"`
	ScoreChange *Decimal        `json:"score_change,omitempty"` // on a board of chosen players
}

// Table is part of a leaderboard.
type Table struct {
	Entries []Row `json:"entries"`
	Total   int   `json:"total"`
	Frozen  bool  `json:"frozen"`
	PeriodInfo
}

// PeriodInfo says which period a table shows.
type PeriodInfo struct {
	Dimension Dimension  `json:"dimension"`
	Period    string     `json:"period"`
	ResetsAt  *time.Time `json:"resets_at"`
	// AsOf is set on a regional board that was filtered from the global one, and may lack later scores.
	AsOf time.Time `json:"as_of,omitzero"`
}

// Standing is one player's place on a board.
type Standing struct {
	Row
	Total      int     `json:"total"`
	Percentile Decimal `json:"percentile"`
	Tier       string  `json:"tier,omitempty"`
	TierRank   int     `json:"tier_rank,omitempty"`
	TierTotal  int     `json:"tier_total,omitempty"`
	PeriodInfo
}

// QuizTable is the quiz's board with its departments.
type QuizTable struct {
	Table
	Departments []DepartmentRow `json:"departments"`
}

// QuizStanding is a quiz player's place overall and within their department.
type QuizStanding struct {
	Standing
	DepartmentRank  int `json:"department_rank"`
	DepartmentTotal int `json:"department_total"`
}

// DepartmentRow is one line of the departments' table.
type DepartmentRow struct {
	Rank         int     `json:"rank"`
	Name         string  `json:"name"`
	Participants int64   `json:"participants"`
	Average      float64 `json:"average"`
}

// Stats describes the quiz's standing entries. The figures are nil while there are none.
type Stats struct {
	Participants int             `json:"participants"`
	Average      *float64        `json:"average"`
	Median       *float64        `json:"median"`
	Highest      *int64          `json:"highest"`
	Lowest       *int64          `json:"lowest"`
	Departments  []DepartmentRow `json:"departments"`
}

// Receipt says what became of a submission. The pointers are nil until it is ranked, under a freeze,
// and for a hidden player.
type Receipt struct {
	ID         string   `json:"id"`
	UserID     string   `json:"user_id"`
	Status     Status   `json:"status"`
	Rank       *int     `json:"rank"`
	Total      *int     `json:"total"`
	Percentile *Decimal `json:"percentile"`
	Improved   *bool    `json:"improved"`
	Explanation
	Appealable bool `json:"appealable,omitempty"`
}

// Attempt is one submission as the organiser sees it.
type Attempt struct {
	ID          string          `json:"id"`
	UserID      string          `json:"user_id"`
	Name        string          `json:"name"`
	Department  string          `json:"department,omitempty"`
	Score       Decimal         `json:"score"`
	TimeSpent   Decimal         `json:"time_spent,omitzero"`
	SubmittedAt time.Time       `json:"submitted_at"`
	Status      Status          `json:"status"`
	Hidden      bool            `json:"hidden"`
	Source      Source          `json:"source"`
	Metadata    json.RawMessage `json:"metadata,omitempty"`
}

// Status says how far a submission has come.
type Status string

// The states of a submission.
const (
	Accepted  Status = "accepted" // durable, not yet ranked
	Confirmed Status = "confirmed"
	Voided    Status = "voided"

	Pending    Status = "pending" // durable, not yet screened
	Suspicious Status = "suspicious"
	Rejected   Status = "rejected"
	Appealed   Status = "appealed"
)

// Source says who entered a score.
type Source string

// The sources of a score.
const (
	FromPlayer    Source = "player"
	FromOrganiser Source = "organiser"
	FromImport    Source = "import"
)

// Person names a player.
type Person struct {
	UserID     string `json:"user_id"`
	Name       string `json:"name"`
	Department string `json:"department,omitempty"`
}

// Invitation is a person on the roster, with the link that lets them enter scores.
type Invitation struct {
	Person
	Link string `json:"link"`
}

// Draft is a submission that has not been checked yet. Its numbers are decimal text, so that nothing
// is rounded before the game's rules see it; an empty one is absent.
type Draft struct {
	UserID       string
	Name         string
	Department   string
	Score        string
	TimeSpent    string // seconds
	SubmittedAt  time.Time
	SubmissionID string
	Metadata     string // a JSON object
	Summary      *Summary
}

// SheetRow is one row of an imported file.
type SheetRow struct {
	Draft
	Line     int    // as an editor or a spreadsheet numbers it
	Problem  *Error // why a cell could not be read; the row is then unusable
	Exported bool   // the sheet is headed like exported standings, so the score may be a total

	// Only Ladder's JSON export carries these.
	ID     string
	Voided bool
	Hidden bool
	Source Source
}
