package users

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// Section is what another capability holds of a user. It becomes one field of their export.
type Section struct {
	Name string
	// Read must leave out what the caller, who may be the user, is not to know of other people.
	Read func(ctx context.Context, caller auth.Caller, userID string) (any, error)
}

// Holdings finds what is stored of a user where a Log cannot select it.
type Holdings interface {
	// Dates returns when a user was registered and when they were banned.
	Dates(ctx context.Context, userID string) (Dates, error)
	// RosterRows returns a player's row in each roster that a game has had, the oldest first.
	RosterRows(ctx context.Context, game backend.GameKey, userID string) ([]RosterRow, error)
}

// Archive keeps the tables of the periods that have ended.
type Archive interface {
	// PlacesOf returns a player's row in each of those tables, in any round, as the public has them.
	PlacesOf(ctx context.Context, head backend.Head, userID string) ([]Place, error)
}

// Dates are nil for a user who is not registered, or not banned.
type Dates struct {
	RegisteredAt *time.Time `json:"registered_at,omitempty"`
	BannedAt     *time.Time `json:"banned_at,omitempty"`
}

// RosterRow is one person on one roster.
type RosterRow struct {
	Seq     int64
	At      time.Time
	Invitee backend.Invitee
	Columns []string // the headers of the invitee's cells
}

// Place is a row of a period's table. Its positions count from 0.
type Place struct {
	Round              int
	Dimension          calendar.Dimension
	Period             string
	Position, TieStart int
	Score, TimeSpent   int64
}

// Export writes all that is held on a player, registered or not, as one JSON object. It writes nothing if it
// refuses. It is for the player themselves, and for those who may erase them.
func (s *Service) Export(ctx context.Context, caller auth.Caller, userID string, w io.Writer) error {
	isOwn := caller.UserID == userID && !caller.Scope().IsLimited()
	if !isOwn && !caller.May(auth.Erase) {
		return backend.ErrForbidden
	}
	if err := ranking.CheckUserID(userID); err != nil {
		return err
	}
	profile, err := s.profile(ctx, userID)
	if err != nil {
		return err
	}
	dates, err := s.Holdings.Dates(ctx, userID)
	if err != nil {
		return fmt.Errorf("read the user's dates: %w", err)
	}
	gameIDs, err := s.gamesOf(ctx, userID)
	if err != nil {
		return err
	}
	if !profile.Registered && !profile.Banned && len(gameIDs) == 0 {
		inTrail, err := s.IsInTrail(ctx, userID)
		if err != nil {
			return err
		}
		if !inTrail {
			return backend.ErrUnknownUser
		}
	}
	slices.Sort(gameIDs)
	accounts, err := s.tiedAccounts(ctx, userID)
	if err != nil {
		return err
	}

	e := &export{service: s, caller: caller, userID: userID, document: newDocument(w)}
	err = e.document.object(func() error {
		e.document.field("exported_at", backend.MillisOf(s.Clock()).Time())
		e.document.field("user", struct {
			Profile
			Dates
		}{profile, dates})
		e.writeAccounts(accounts)
		if err := e.writeSections(ctx); err != nil {
			return err
		}
		return e.document.list("games", func() error { return e.writeGames(ctx, gameIDs) })
	})
	if err != nil {
		return err
	}
	return e.document.finish()
}

// export is one export that is being written.
type export struct {
	service  *Service
	caller   auth.Caller
	userID   string
	document *document
}

// writeAccounts names the accounts that are tied to the player. What those hold is left to their own exports, since
// an organiser may have tied someone else's.
func (e *export) writeAccounts(accounts []tiedAccount) {
	var userIDs []string
	for _, account := range accounts {
		userIDs = append(userIDs, account.userID)
	}
	if len(userIDs) > 0 {
		e.document.field("other_user_ids", userIDs)
	}
}

func (e *export) writeSections(ctx context.Context) error {
	for _, section := range e.service.Sections {
		value, err := section.Read(ctx, e.caller, e.userID)
		if err != nil {
			return fmt.Errorf("read the user's %s: %w", section.Name, err)
		}
		e.document.field(section.Name, value)
	}
	return nil
}

func (e *export) writeGames(ctx context.Context, gameIDs []string) error {
	for some := range slices.Chunk(gameIDs, gamesAtOnce) {
		games, err := fromEach(some, func(gameID string) (*playedGame, error) { return e.readGame(ctx, gameID) })
		if err != nil {
			return fmt.Errorf("export: %w", err)
		}
		for _, game := range games {
			if err := e.document.object(func() error { return e.writeGame(ctx, game) }); err != nil {
				return fmt.Errorf("export the game %s: %w", game.head.Game.ID, err)
			}
		}
	}
	return nil
}
