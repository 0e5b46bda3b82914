// Package users registers, renames, bans, exports and erases players across all games.
package users

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/follower"
	"ladder/backend/intake"
	"ladder/backend/limits"
	"ladder/backend/people"
	"ladder/backend/ranking"
)

// Log is a log of many games, from which a player can be erased.
type Log interface {
	backend.Log
	// Delete removes a game with all that is stored of it.
	Delete(ctx context.Context, game backend.GameKey) error
	// GamesOf lists the games whose logs may mention a user. It first waits for the appends that are under
	// way, so any that it does not see will read the Directory as it is now.
	GamesOf(ctx context.Context, userID string) ([]string, error)
	// Scrub blanks all that some games' logs say of a user, each up to and including a position.
	Scrub(ctx context.Context, userID string, upTo map[backend.GameKey]int64) error
}

// Service changes a user in the directory, and then in each game that they have played.
type Service struct {
	Intake    *intake.Service
	Followers *follower.Service
	Log       Log
	Directory backend.Directory
	Holdings  Holdings
	Archive   Archive
	Clock     backend.Clock
	Regions   []string // the ids that a user may be bound to
	// Erasers remove what other capabilities hold of a user.
	Erasers []func(ctx context.Context, userID string) error
	// Sections add what other capabilities hold of a user to their export.
	Sections []Section
	// Forget takes a user out of the audit trail of one game, or of all if gameID is empty, and reports
	// whether they were in it. It is no eraser, since it may be all that knows a player of a deleted game.
	Forget func(ctx context.Context, gameID, userID string) (bool, error)
	// IsInTrail reports whether the audit trail names a user as the player of an act.
	IsInTrail func(ctx context.Context, userID string) (bool, error)
}

// Profile is what is known of an id outside the games. A ban needs no registration.
type Profile struct {
	backend.User
	Registered bool `json:"registered"`
	Banned     bool `json:"banned"`
}

// Edit changes what it mentions of a profile.
type Edit struct {
	backend.UserEdit
	Banned *bool `json:"banned"`
}

// SignUp registers a user under a new id. The account is self-made unless the caller may act for any player.
func (s *Service) SignUp(ctx context.Context, caller auth.Caller, edit backend.UserEdit) (backend.User, error) {
	if edit.Name == nil {
		return backend.User{}, backend.ErrRequired.On("name")
	}
	edit, err := s.clean(edit)
	if err != nil {
		return backend.User{}, err
	}
	isSelfMade := !caller.May(auth.Serve)
	return s.save(ctx, limits.NewUserID(isSelfMade), edit)
}

func (s *Service) clean(edit backend.UserEdit) (backend.UserEdit, error) {
	if edit.Name != nil {
		name, err := ranking.CleanText("name", *edit.Name, ranking.MaxName)
		if err != nil {
			return edit, err
		}
		if name == "" {
			return edit, backend.ErrRequired.On("name")
		}
		edit.Name = &name
	}
	if region := edit.Region; region != nil && *region != "" && !slices.Contains(s.Regions, *region) {
		return edit, backend.ErrNotOneOf.On("region_id", backend.List(s.Regions...), *region)
	}
	return edit, nil
}

func (s *Service) save(ctx context.Context, userID string, edit backend.UserEdit) (backend.User, error) {
	return s.Directory.Save(ctx, userID, rand.Text()[:8], edit)
}

// SetUser creates, updates or bans a user. An edit that only bans, or lifts a ban, registers nobody.
// If it fails half way, repeating it finishes the job.
func (s *Service) SetUser(ctx context.Context, caller auth.Caller, userID string, edit Edit) (_ Profile, err error) {
	if edit.Banned != nil && !caller.May(auth.Erase) {
		return Profile{}, backend.ErrForbidden
	}
	if err := ranking.CheckUserID(userID); err != nil {
		return Profile{}, err
	}
	if edit.UserEdit, err = s.clean(edit.UserEdit); err != nil {
		return Profile{}, err
	}
	if err := s.checkReach(ctx, caller, userID, edit.UserEdit); err != nil {
		return Profile{}, err
	}
	if err := s.checkRoom(ctx, caller, userID, edit.UserEdit); err != nil {
		return Profile{}, err
	}
	ctx = context.WithoutCancel(ctx)
	if edit.Banned != nil {
		if err := s.setBanned(ctx, userID, *edit.Banned); err != nil {
			return Profile{}, err
		}
	}
	if edit.Banned == nil || edit.UserEdit != (backend.UserEdit{}) {
		if err := s.update(ctx, caller, userID, edit.UserEdit); err != nil {
			return Profile{}, err
		}
	}
	return s.profile(ctx, userID)
}

var errOtherGames = backend.Define(backend.Forbidden, "forbidden",
	"this credential is limited to some games, and may not change the name or region of a user who also plays in another",
	"该凭证仅限部分游戏，不能修改同时参加其他游戏的用户的名字或地区").
	Plainly("this player is also in other games, so their name and region cannot be changed from here", "该玩家还参加了其他游戏，不能在这里修改名字和地区")

// checkReach keeps a credential for some games from changing how a player shows in the others. That holds
// for one who is not registered yet too, since their later scores there would take the user's name and region.
func (s *Service) checkReach(ctx context.Context, caller auth.Caller, userID string, edit backend.UserEdit) error {
	if caller.Games == nil {
		return nil
	}
	profile, err := s.profile(ctx, userID)
	if err != nil {
		return err
	}
	renames := edit.Name != nil && *edit.Name != profile.Name
	moves := edit.Region != nil && *edit.Region != profile.Region
	if !renames && !moves {
		return nil
	}
	gameIDs, err := s.gamesOf(ctx, userID)
	if slices.ContainsFunc(gameIDs, func(gameID string) bool { return !caller.Covers(gameID) }) {
		return errOtherGames
	}
	return err
}

// checkRoom asks the limits about all of an edit's games before anything is stored. If each game judged it in turn,
// a full one would refuse a name that the others already show.
func (s *Service) checkRoom(ctx context.Context, caller auth.Caller, userID string, edit backend.UserEdit) error {
	sender := limits.SenderOf(ctx)
	if sender == nil || edit == (backend.UserEdit{}) {
		return nil
	}
	gameIDs, err := s.coveredGames(ctx, caller, userID)
	if err != nil {
		return err
	}
	heads, err := fromEach(gameIDs, func(gameID string) (backend.Head, error) { return s.Followers.Head(ctx, gameID) })
	if err != nil {
		return fmt.Errorf("see how full the games are: %w", err)
	}
	return sender.Approve(heads)
}

// update saves a user, and shows a new name or region on the boards of each game that the caller covers.
func (s *Service) update(ctx context.Context, caller auth.Caller, userID string, edit backend.UserEdit) error {
	if _, err := s.save(ctx, userID, edit); err != nil || edit == (backend.UserEdit{}) {
		return err
	}
	gameIDs, err := s.coveredGames(ctx, caller, userID)
	if err != nil {
		return err
	}
	return inEach(gameIDs, func(gameID string) error { return s.logProfile(ctx, gameID, userID, edit.Name != nil) })
}

// coveredGames leaves out the user's games that are not the caller's, where a score may have given them another name.
func (s *Service) coveredGames(ctx context.Context, caller auth.Caller, userID string) ([]string, error) {
	gameIDs, err := s.gamesOf(ctx, userID)
	return slices.DeleteFunc(gameIDs, func(gameID string) bool { return !caller.Covers(gameID) }), err
}

func (s *Service) logProfile(ctx context.Context, gameID, userID string, renamed bool) error {
	_, err := s.Intake.CommitSmall(ctx, gameID, func(batch *backend.Batch) error {
		// Read again under the game's lock, so that of two racing edits the last fact has the last word.
		latest, err := s.Directory.Lookup(ctx, []string{userID})
		current, registered := latest[userID]
		if !registered {
			return err
		}
		register, err := s.Followers.People(ctx, batch.Head)
		if err != nil {
			return err
		}
		batch.Add(profileOf(batch.Game, register.Member(userID), current, renamed))
		return nil
	})
	return err
}

// profileOf takes the user as the game's register has them, or nil.
func profileOf(game *backend.Game, member *people.Member, user backend.User, renamed bool) backend.Record {
	fact := backend.Record{Kind: backend.KindProfile, UserID: user.UserID, Groups: backend.Groups{Region: user.Region}}
	overruled := member != nil && member.IsRenamed() || ranking.IsBlocked(game, user.Name)
	if renamed && !overruled && game.IdentifyBy == backend.ByID { // elsewhere the name is who the player is
		fact.Name = user.Name
	}
	return fact
}

// User returns a registered user, or fails with ErrUnknownUser.
func (s *Service) User(ctx context.Context, userID string) (backend.User, error) {
	if err := ranking.CheckUserID(userID); err != nil {
		return backend.User{}, err
	}
	users, err := s.Directory.Lookup(ctx, []string{userID})
	user, ok := users[userID]
	if err == nil && !ok {
		err = backend.ErrUnknownUser
	}
	return user, err
}

// Profile returns someone who is registered or banned, or fails with ErrUnknownUser.
func (s *Service) Profile(ctx context.Context, userID string) (Profile, error) {
	if err := ranking.CheckUserID(userID); err != nil {
		return Profile{}, err
	}
	profile, err := s.profile(ctx, userID)
	if err == nil && !profile.Registered && !profile.Banned {
		err = backend.ErrUnknownUser
	}
	return profile, err
}

func (s *Service) profile(ctx context.Context, userID string) (profile Profile, _ error) {
	users, err := s.Directory.Lookup(ctx, []string{userID})
	if err != nil {
		return profile, fmt.Errorf("look up the user: %w", err)
	}
	profile.User, profile.Registered = users[userID]
	profile.UserID = userID
	if profile.Banned, err = s.Directory.IsBanned(ctx, userID); err != nil {
		return profile, fmt.Errorf("look up the ban: %w", err)
	}
	return profile, nil
}
