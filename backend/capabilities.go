package backend

import (
	"context"
	"time"
)

// Capabilities is what a running stage can do. The fields of a capability that is not among Names are
// nil: it mounts no routes and loads no page module.
type Capabilities struct {
	Names []Capability

	Auth Authenticator

	Games  Games
	Intake Intake
	Boards Boards
	Quiz   Quiz

	Control     Control
	Corrections Corrections
	Records     Records
	Results     Results
	Roster      Roster
	Inspector   Inspector

	Live    Live
	Metrics Metrics

	Registry Registry
	History  History
	Users    Users
	Keyring  Keyring

	Regional Regional
	Tiered   Tiered
	Shards   Shards
	Friends  Friends
	Review   Review
}

// Capability names a group of features, for the pages and for a caller who asks too early a stage.
type Capability string

// The capabilities.
const (
	CanOffline     Capability = "offline"
	CanScore       Capability = "scores"
	CanOrganise    Capability = "organiser"
	CanPush        Capability = "live"
	CanMeasure     Capability = "metrics"
	CanHostGames   Capability = "games"
	CanKeepHistory Capability = "periods"
	CanKnowUsers   Capability = "users"
	CanFanOut      Capability = "cluster"
	CanScreen      Capability = "anticheat"
	CanBefriend    Capability = "friends"
	CanLocate      Capability = "regions"
	CanTier        Capability = "tiers"
	CanShard       Capability = "shards"
)

// Games finds games.
type Games interface {
	Game(ctx context.Context, gameID string) (*Game, error)
	// HasScores reports whether any round of the game has had a score, which locks its rules.
	HasScores(ctx context.Context, gameID string) bool
	// AllGames returns the oldest first.
	AllGames(ctx context.Context) []*Game
	// Version changes with each change to the game's boards that this instance has seen.
	Version(ctx context.Context, gameID string) (Version, error)
	// Health has, for each game's id, the error that a read of its boards gets now, or nil.
	Health(ctx context.Context) map[string]error
	// Ready fails unless some game's ranks, or a partition of them, are healthy and take writes.
	Ready(ctx context.Context) error
}

// Version tells one state of a game's boards from another.
type Version struct {
	Game GameKey
	// Series is new for each game, and again whenever its log may have gone back. Only within one series
	// does a greater Seq mean a later state.
	Series uint64
	Seq    int64
}

// Submission is one or more scores for one game, taken together or not at all.
type Submission struct {
	GameID string
	Drafts []Draft
	Caller Caller
	// ByOrganiser passes the opening times, the attempt cap and the roster.
	ByOrganiser bool
	// Wait asks for the rank as well, if it comes within a few seconds.
	Wait bool
}

// Intake is the one way in for scores.
type Intake interface {
	// Submit returns a receipt for each draft, once all of them are durable.
	Submit(ctx context.Context, submission Submission) ([]Receipt, error)
	Receipt(ctx context.Context, id string) (Receipt, error)
	// Invitee returns the person on the roster whom a personal link belongs to.
	Invitee(ctx context.Context, gameID, token string) (Person, error)
}

// View picks a game's board by time. The zero Dimension is all time, and an empty Date is today.
type View struct {
	GameID    string
	Dimension Dimension
	Date      string
	Region    string // empty for the global board
}

// Page picks rows by position.
type Page struct{ Offset, Size int }

// Boards is the one way to read ranks. An answer is right, or it is an error.
type Boards interface {
	Table(ctx context.Context, view View, page Page) (Table, error)
	// Around centres on a player, and fails with ErrNotRanked if they are not on the board.
	Around(ctx context.Context, view View, userID string, size int) (Table, error)
	// Players lists those of some players who are ranked, with their ranks on the whole board.
	Players(ctx context.Context, view View, userIDs []string) (Table, error)
	// Standings returns nil for each player who is not on the board.
	Standings(ctx context.Context, view View, userIDs []string) ([]*Standing, error)
	// Profile returns a player's standing in the view's dimension, or in all if it names none.
	Profile(ctx context.Context, view View, userID string) (map[Dimension]*Standing, error)
}

// Quiz reads the built-in game by name and department.
type Quiz interface {
	// QuizTable returns one department's board, or everyone's if department is empty.
	QuizTable(ctx context.Context, department string, page Page) (QuizTable, error)
	// QuizStandings returns nil for each person who is not on the board.
	QuizStandings(ctx context.Context, people []Person) ([]*QuizStanding, error)
	Stats(ctx context.Context) (Stats, error)
}

// Ledger is the scores service as the other services use it.
type Ledger interface {
	Games
	Boards
	// Head returns the current end of a game's log.
	Head(ctx context.Context, gameID string) (Head, error)
	// GameOf returns the id of the game with that key.
	GameOf(ctx context.Context, key GameKey) (string, error)
	// Commit appends what decide adds to the batch, and returns once that is ranked. If decide fails,
	// nothing is appended.
	Commit(ctx context.Context, gameID string, decide func(*Batch) error) (*Game, error)
	// Notice has this instance look at a game that has been changed elsewhere, or just registered.
	Notice(ctx context.Context, gameID string, registered bool)
	// Forget drops the ranks of a game that has been deleted from the log.
	Forget(ctx context.Context, game *Game)
	Overview(ctx context.Context, gameID string) (Overview, error)
	// Among ranks some players against each other, leaving out those who have no entry.
	Among(ctx context.Context, view View, userIDs []string) (Table, error)
	// TrueTable is the overall board with the scores that a freeze holds back.
	TrueTable(ctx context.Context, gameID string, page Page) (Table, error)
}

// Clock tells the time. Tests supply their own.
type Clock func() time.Time
