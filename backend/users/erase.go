package users

import (
	"context"
	"fmt"
	"math"

	"ladder/backend"
	"ladder/backend/lib/batch"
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
	gameIDs, err := s.gamesOf(ctx, userID)
	if err != nil {
		return err
	}
	e := s.newErasure(ctx, userID)
	if err := inEach(gameIDs, func(gameID string) error { return e.eraseFrom(ctx, gameID) }); err != nil {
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
	if !registered && !banned && !inTrail && len(gameIDs) == 0 {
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

// erasure takes one user out of many games at once.
type erasure struct {
	service *Service
	userID  string
	scrubs  *batch.Queue[scrub] // so that the games share their transactions
}

// scrub asks for a player's records in one game to be blanked, up to a position.
type scrub struct {
	game   backend.GameKey
	userID string
	upTo   int64
	done   chan error
}

func (s *Service) newErasure(ctx context.Context, userID string) *erasure {
	scrubAll := func(scrubs []scrub) { s.scrubAll(ctx, scrubs) }
	return &erasure{service: s, userID: userID, scrubs: batch.NewQueue(math.MaxInt, scrubAll)}
}

// eraseFrom erases the player from one game, and everyone who was merged into them there.
func (e *erasure) eraseFrom(ctx context.Context, gameID string) error {
	_, register, err := e.service.registerOf(ctx, gameID)
	if err != nil {
		return err
	}
	ownID := register.Unalias(e.userID)
	for _, each := range append(register.MergedInto(ownID), ownID) {
		// Erase takes the user's id out of the whole trail. The others go now, while the register still has them.
		if each != e.userID {
			if _, err := e.service.Forget(ctx, gameID, each); err != nil {
				return fmt.Errorf("take the user out of the audit trail: %w", err)
			}
		}
		if err := e.eraseOne(ctx, gameID, each); err != nil {
			return err
		}
	}
	return nil
}

// eraseOne logs the erasure twice. The first fact takes the player off the boards, and is not blanked with
// their scores, so that it still names them if that is interrupted. The second clears any rebuild that had
// read those scores already, and is blanked last.
func (e *erasure) eraseOne(ctx context.Context, gameID, userID string) error {
	s := e.service
	for _, keptFacts := range []int64{1, 0} {
		var fact backend.Record
		_, err := s.Intake.CommitSmall(ctx, gameID, func(batch *backend.Batch) error {
			if err := s.detach(ctx, batch, userID); err != nil {
				return err
			}
			fact = batch.Add(backend.Record{Kind: backend.KindErase, UserID: userID})
			return nil
		})
		if err != nil {
			return err
		}
		done := make(chan error, 1)
		e.scrubs.Add(scrub{game: fact.Game, userID: userID, upTo: fact.Seq - keptFacts, done: done})
		if err := <-done; err != nil {
			return fmt.Errorf("blank the user's records: %w", err)
		}
	}
	return nil
}

// scrubAll makes one call to the log for each player.
func (s *Service) scrubAll(ctx context.Context, scrubs []scrub) {
	byUser := map[string][]scrub{}
	for _, each := range scrubs {
		byUser[each.userID] = append(byUser[each.userID], each)
	}
	for userID, own := range byUser {
		upTo := make(map[backend.GameKey]int64, len(own))
		for _, each := range own {
			upTo[each.game] = each.upTo
		}
		err := s.Log.Scrub(ctx, userID, upTo)
		for _, each := range own {
			each.done <- err
		}
	}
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
