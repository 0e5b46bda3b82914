package users

import (
	"context"
	"fmt"

	"ladder/backend"
	"ladder/backend/lookup"
	"ladder/backend/people"
	"ladder/backend/ranking"
)

// Erase removes a player, registered or not, from every game, period and round.
// If it fails half way, repeating it finishes the job.
func (s *Service) Erase(ctx context.Context, userID string) error {
	if err := ranking.CheckUserID(userID); err != nil {
		return err
	}
	if err := s.checkErasureIsWhole(ctx, userID); err != nil {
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
	banned, err := s.Directory.SetBanned(ctx, userID, false) // last, so that no score of theirs shows meanwhile
	if err != nil {
		return fmt.Errorf("remove the ban: %w", err)
	}
	inTrail, err := s.Forget(ctx, "", userID)
	if err != nil {
		return fmt.Errorf("take the user out of the audit trail: %w", err)
	}
	if !registered && !banned && !inTrail && games == 0 {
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
	_, register, err := s.registerOf(ctx, gameID)
	if err != nil {
		return err
	}
	userID = register.Unalias(userID)
	for _, each := range append(register.MergedInto(userID), userID) {
		if _, err := s.Forget(ctx, gameID, each); err != nil { // first, while the register still has the merge
			return fmt.Errorf("take the user out of the audit trail: %w", err)
		}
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
		if register.IsBanned(userID) {
			batch.ChangePeople()
		}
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
