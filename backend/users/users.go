// Package users registers, renames and erases players across all games.
package users

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ladder/backend"
	"ladder/backend/follower"
	"ladder/backend/intake"
	"ladder/backend/lookup"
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
	// Scrub blanks all that a game's log says of a user, up to and including a position.
	Scrub(ctx context.Context, game backend.GameKey, userID string, upTo int64) error
}

// Service changes a user in the directory, and then in each game that they have played.
type Service struct {
	Intake    *intake.Service
	Followers *follower.Service
	Log       Log
	Directory backend.Directory
	Regions   []string // the ids that a user may be bound to
	// Erasers remove what other capabilities hold of a user.
	Erasers []func(ctx context.Context, userID string) error
}

// SignUp registers a user under a new id.
func (s *Service) SignUp(ctx context.Context, edit backend.UserEdit) (backend.User, error) {
	if edit.Name == nil {
		return backend.User{}, backend.ErrRequired.On("name")
	}
	return s.save(ctx, "u_"+strings.ToLower(rand.Text()[:16]), edit)
}

func (s *Service) save(ctx context.Context, userID string, edit backend.UserEdit) (backend.User, error) {
	if err := ranking.CheckUserID(userID); err != nil {
		return backend.User{}, err
	}
	if edit.Name != nil {
		name, err := ranking.CleanText("name", *edit.Name, ranking.MaxName)
		if err != nil {
			return backend.User{}, err
		}
		if name == "" {
			return backend.User{}, backend.ErrRequired.On("name")
		}
		edit.Name = &name
	}
	if region := edit.Region; region != nil && *region != "" && !slices.Contains(s.Regions, *region) {
		return backend.User{}, backend.ErrNotOneOf.On("region_id", backend.List(s.Regions...), *region)
	}
	return s.Directory.Save(ctx, userID, rand.Text()[:8], edit)
}

// SetUser creates or updates a user. A new name or region shows on every board.
// If it fails half way, repeating it finishes the job.
func (s *Service) SetUser(ctx context.Context, userID string, edit backend.UserEdit) (backend.User, error) {
	user, err := s.save(ctx, userID, edit)
	if err != nil || edit == (backend.UserEdit{}) {
		return user, err
	}
	ctx = context.WithoutCancel(ctx)
	_, err = s.inEachGame(ctx, userID, func(gameID string) error {
		_, err := s.Intake.Commit(ctx, gameID, func(batch *backend.Batch) error {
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
			batch.Add(profileOf(batch.Game, register.Member(userID), current, edit.Name != nil))
			return nil
		})
		return err
	})
	return user, err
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

// inEachGame returns how many games mention the user.
func (s *Service) inEachGame(ctx context.Context, userID string, do func(gameID string) error) (int, error) {
	gameIDs, err := s.Log.GamesOf(ctx, userID)
	if err != nil {
		return 0, fmt.Errorf("find the user's games: %w", err)
	}
	for _, gameID := range gameIDs {
		if err := do(gameID); err != nil && !errors.Is(err, backend.ErrUnknownGame) {
			return 0, err
		}
	}
	return len(gameIDs), nil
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

// Erase removes a player, registered or not, from every game, period and round.
// If it fails half way, repeating it finishes the job.
func (s *Service) Erase(ctx context.Context, userID string) error {
	if err := ranking.CheckUserID(userID); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	if err := s.runErasers(ctx, userID); err != nil {
		return err
	}
	registered, err := s.Directory.Remove(ctx, userID) // before the scores, so that their token adds no more
	if err != nil {
		return fmt.Errorf("remove the user: %w", err)
	}
	games, err := s.inEachGame(ctx, userID, func(gameID string) error { return s.eraseFrom(ctx, gameID, userID) })
	if err != nil {
		return err
	}
	if !registered && games == 0 {
		return backend.ErrUnknownUser
	}
	return s.runErasers(ctx, userID) // again, as anyone could follow them while they still had scores
}

func (s *Service) runErasers(ctx context.Context, userID string) error {
	for _, erase := range s.Erasers {
		if err := erase(ctx, userID); err != nil {
			return err
		}
	}
	return nil
}

// eraseFrom erases a player from one game, and everyone who was merged into them there.
func (s *Service) eraseFrom(ctx context.Context, gameID, userID string) error {
	head, err := s.Followers.Head(ctx, gameID)
	if err != nil {
		return err
	}
	register, err := s.Followers.People(ctx, head)
	if err != nil {
		return err
	}
	userID = register.Unalias(userID)
	for _, each := range append(register.MergedInto(userID), userID) {
		if err := s.eraseOne(ctx, gameID, each); err != nil {
			return err
		}
	}
	return nil
}

// eraseOne logs the erasure twice. The first fact takes the player off the boards, and is not blanked with
// their scores, so that it still names them if that is interrupted. The second clears any rebuild that had
// read those scores already, and is blanked last.
func (s *Service) eraseOne(ctx context.Context, gameID, userID string) error {
	for _, keptFacts := range []int64{1, 0} {
		var fact backend.Record
		_, err := s.Intake.Commit(ctx, gameID, func(batch *backend.Batch) error {
			if err := s.detach(ctx, batch, userID); err != nil {
				return err
			}
			fact = batch.Add(backend.Record{Kind: backend.KindErase, UserID: userID})
			return nil
		})
		if err != nil {
			return err
		}
		if err := s.Log.Scrub(ctx, fact.Game, userID, fact.Seq-keptFacts); err != nil {
			return fmt.Errorf("blank the user's records: %w", err)
		}
	}
	return nil
}

// detach takes a player off the roster and out of any merge, and has every instance read its register again.
func (s *Service) detach(ctx context.Context, batch *backend.Batch, userID string) error {
	register, err := s.Followers.People(ctx, batch.Head)
	if err != nil {
		return err
	}
	member := register.Member(userID)
	if member == nil {
		return nil
	}
	if member.OnRoster {
		roster, err := lookup.Roster(ctx, s.Log, batch.Game)
		if err != nil {
			return err
		}
		batch.SetRoster(register.Present(roster, userID))
	}
	if member.MergedInto == "" {
		batch.ChangePeople()
	} else {
		batch.ChangePeople(people.Unmerge(member.Person, member.MergedInto)...)
	}
	return nil
}
