package backend

import (
	"context"
	"time"
)

// Registry adds and removes games.
type Registry interface {
	Register(ctx context.Context, gameID string, edit Edit) (*Game, error)
	// Unregister deletes a game with all of its scores.
	Unregister(ctx context.Context, gameID string) error
	// Dashboard sums up every game, the oldest first.
	Dashboard(ctx context.Context) []Overview
}

// Overview sums up a game's current boards.
type Overview struct {
	GameID string `json:"game_id"`
	Name   string `json:"game_name"`
	// Participants is nil while the game's boards cannot be read.
	Participants     map[Dimension]int `json:"participants"`
	SubmissionsToday int64             `json:"submissions_today"`
	Leader           *Row              `json:"leader"`
	Game             *Game             `json:"-"`
}

// History shows finished periods.
type History interface {
	// History returns, oldest first, those periods from one date to another that have anyone ranked:
	// with the top 100, or with just that player's line if userID is given.
	History(ctx context.Context, view View, from, to, userID string) ([]PastPeriod, error)
}

// PastPeriod is one finished period.
type PastPeriod struct {
	Period   string    `json:"period"`
	StartsAt time.Time `json:"starts_at"`
	Total    int       `json:"total"`
	Entries  []Row     `json:"entries"`
}

// Users keeps the registered players.
type Users interface {
	SignUp(ctx context.Context, edit UserEdit) (User, error)
	// SetUser creates or updates a user. A new name shows on every board.
	SetUser(ctx context.Context, userID string, edit UserEdit) (User, error)
	// User fails with ErrUnknownUser.
	User(ctx context.Context, userID string) (User, error)
	// Erase removes a player, registered or not, from every game, period and round.
	Erase(ctx context.Context, userID string) error
}

// UserEdit changes the fields of a user that it mentions.
type UserEdit struct {
	Name   *string `json:"name"`
	Region *string `json:"region_id"`
}

// PlatformLog is a Log that many games come to and go from.
type PlatformLog interface {
	Log
	// Delete removes a game with all that is stored of it.
	Delete(ctx context.Context, game GameKey) error
	// GamesOf lists the games whose logs may mention a user. It first waits for the appends that are under
	// way, so any that it does not see will read the Directory as it is now.
	GamesOf(ctx context.Context, userID string) ([]string, error)
	// Scrub blanks all that a game's log says of a user, up to and including a position.
	Scrub(ctx context.Context, game GameKey, userID string, upTo int64) error
}

// Directory stores users.
type Directory interface {
	// Lookup returns those of the users who are registered.
	Lookup(ctx context.Context, userIDs []string) (map[string]User, error)
	// Save makes an edit, to a user with the given incarnation if there is none yet.
	Save(ctx context.Context, userID, incarnation string, edit UserEdit) (User, error)
	// Remove reports whether there was such a user.
	Remove(ctx context.Context, userID string) (bool, error)
}
