package backend

import "time"

// Row is one line of a leaderboard.
type Row struct {
	Rank        int       `json:"rank"`
	UserID      string    `json:"user_id"`
	Name        string    `json:"name"`
	Department  string    `json:"department,omitempty"`
	Score       Decimal   `json:"score"`
	TimeSpent   Decimal   `json:"time_spent,omitzero"`
	SubmittedAt time.Time `json:"submitted_at"`
}

// Attempt is one submission as the organiser sees it.
type Attempt struct {
	ID          string    `json:"id"`
	UserID      string    `json:"user_id"`
	Name        string    `json:"name"`
	Department  string    `json:"department,omitempty"`
	Score       Decimal   `json:"score"`
	TimeSpent   Decimal   `json:"time_spent,omitzero"`
	SubmittedAt time.Time `json:"submitted_at"`
	Status      Status    `json:"status"`
	Hidden      bool      `json:"hidden"`
	Source      Source    `json:"source"`
}

// Status says how far a submission has come.
type Status string

// The states of a submission.
const (
	Accepted  Status = "accepted" // durable, not yet ranked
	Confirmed Status = "confirmed"
	Voided    Status = "voided"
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
}

// SheetRow is one row of an imported file.
type SheetRow struct {
	Draft
	Line    int    // as an editor or a spreadsheet numbers it
	Problem *Error // why a cell could not be read; the row is then unusable

	// Only Ladder's JSON export carries these.
	ID     string
	Voided bool
	Hidden bool
}
