package backend

import (
	"context"
	"encoding/json"
	"iter"
	"time"
)

// Control runs a contest from set-up to prize-giving.
type Control interface {
	Configure(ctx context.Context, gameID string, edit Edit) (*Game, error)
	SetState(ctx context.Context, gameID string, frozen, closed *bool) (*Game, error)
	SetPodium(ctx context.Context, gameID string, podium Podium) (*Game, error)
	// Reset starts a new round, with nobody ranked or hidden.
	Reset(ctx context.Context, gameID string) (*Game, error)
}

// Corrections mend mistakes. Each may be repeated safely.
type Corrections interface {
	SetVoided(ctx context.Context, scoreID string, voided bool) (Attempt, error)
	SetHidden(ctx context.Context, gameID, userID string, hidden bool) error
}

// Records shows the organiser what the log holds.
type Records interface {
	Attempts(ctx context.Context, gameID string, search AttemptSearch) ([]Attempt, error)
	Hidden(ctx context.Context, gameID string) ([]Person, error)
	// Changes returns the newest first. before is a position, or 0 for the end.
	Changes(ctx context.Context, gameID string, before int64, limit int) ([]Change, error)
	Rounds(ctx context.Context, gameID string) ([]Round, error)
}

// Results brings scores in from files and takes the outcome away.
type Results interface {
	// Import is all or nothing; ErrBadRows lists what is wrong.
	Import(ctx context.Context, gameID string, rows []SheetRow, dryRun bool) (ImportReport, error)
	// Export returns a round as it stands now, held-back scores included. Round 0 is the current one.
	Export(ctx context.Context, gameID string, round int) (Export, error)
	Standings(ctx context.Context, gameID string, page Page) (TrueStandings, error)
	// Reveal returns as much of the podium as the organiser has revealed.
	Reveal(ctx context.Context, gameID string) (Reveal, error)
}

// Roster keeps the list of people who get a personal link.
type Roster interface {
	// SetRoster replaces the roster, and returns the game with the people on it.
	SetRoster(ctx context.Context, gameID string, rows []SheetRow, dryRun bool) (*Game, []Person, error)
	People(ctx context.Context, gameID string) (*Game, []Person, error)
}

// Edit changes the fields of a game that it mentions.
type Edit struct {
	Name        *string               `json:"game_name"`
	Description *string               `json:"description"`
	Departments *[]string             `json:"departments"`
	Submit      *Policy               `json:"submit"`
	MaxAttempts Nullable[int]         `json:"max_attempts"`
	OpensAt     Nullable[string]      `json:"opens_at"`
	ClosesAt    Nullable[string]      `json:"closes_at"`
	Prizes      *int                  `json:"prizes"`
	ScoreType   *ScoreType            `json:"score_type"`
	Order       *Order                `json:"order"`
	Ties        *Ties                 `json:"ties"`
	Decimals    *int                  `json:"decimals"`
	Dimensions  *[]Dimension          `json:"dimensions"`
	Timezone    *string               `json:"timezone"`
	Partitions  *int                  `json:"partitions"`
	Anticheat   *AnticheatEdit        `json:"anticheat"`
	Tiers       *[]Tier               `json:"tiers"`
	MinScore    Nullable[json.Number] `json:"min_score"`
	MaxScore    Nullable[json.Number] `json:"max_score"`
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

// AttemptSearch picks attempts of the current round: one player's, oldest first, or else the newest
// whose names contain Text. Those that screening has not let through are among them.
type AttemptSearch struct {
	UserID string
	Text   string
	Limit  int
}

// Change is a fact from the log, as the organiser reads it.
type Change struct {
	Seq        int64      `json:"seq"`
	At         time.Time  `json:"at"`
	Kind       RecordKind `json:"kind"`
	UserID     string     `json:"user_id,omitempty"`
	Name       string     `json:"name,omitempty"`
	Department string     `json:"department,omitempty"`
	Score      *Decimal   `json:"score,omitempty"`
	TimeSpent  Decimal    `json:"time_spent,omitzero"`
	Count      *int       `json:"count,omitempty"`
	Fields     []string   `json:"fields,omitempty"`
	Game       *GameInfo  `json:"game,omitempty"`
}

// Round is the stretch of a game between two resets.
type Round struct {
	Round     int        `json:"round"`
	StartedAt time.Time  `json:"started_at"`
	EndedAt   *time.Time `json:"ended_at"`
}

// ImportReport says what an import did, or would do.
type ImportReport struct {
	Imported       int          `json:"imported"`
	Duplicates     int          `json:"duplicates"`
	Players        int          `json:"players"`
	NewDepartments []string     `json:"new_departments"`
	Preview        []PreviewRow `json:"preview"`
	// PossibleRepeats counts the imported rows that have no date, and equal a row of an earlier sheet.
	PossibleRepeats int `json:"possible_repeats"`
}

// PreviewRow shows how a row of a file was understood.
type PreviewRow struct {
	Line int `json:"line"`
	Person
	Score     Decimal `json:"score"`
	TimeSpent Decimal `json:"time_spent,omitzero"`
}

// Export is one round of a game. Each sequence reads the log when it is ranged over.
type Export struct {
	Game      *Game
	Round     int
	Standings iter.Seq2[Row, error]
	Attempts  iter.Seq2[Attempt, error]
}

// TrueStandings is the board that the organiser sees, whether or not it is frozen.
type TrueStandings struct {
	Table
	Tie *PrizeTie `json:"tie"`
}

// PrizeTie is a run of equal scores that the prize cut-off divides.
type PrizeTie struct {
	DecidedBy string `json:"decided_by"` // the field that separates the last winner from the next player
	Entries   []Row  `json:"entries"`
}

// Reveal is the public part of the podium, best first.
type Reveal struct {
	Podium
	Entries []Row `json:"entries"`
}
