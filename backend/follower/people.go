package follower

import (
	"context"
	"time"

	"ladder/backend"
	"ladder/backend/people"
)

// findWait is how long a reader waits for the log, to learn of a player whom only another instance knows.
const findWait = time.Second

// People returns the game's register as of a head of this tracker's log.
func (t *Tracker) People(ctx context.Context, head backend.Head) (*people.Register, error) {
	return t.people.At(ctx, head)
}

// KnownPeople returns a register that has the roster and the organiser's changes, as far as this instance has
// seen them. It seldom needs the log.
func (t *Tracker) KnownPeople(ctx context.Context) (*people.Register, error) {
	return t.people.WithFacts(ctx, t.Head())
}

// People is Tracker.People, for the head's own game.
func (s *Service) People(ctx context.Context, head backend.Head) (*people.Register, error) {
	t, err := s.tracker(ctx, head.Game.ID)
	if err != nil {
		return nil, err
	}
	if t.key != head.Game.Key {
		return nil, backend.ErrUnknownGame
	}
	return t.People(ctx, head)
}

// FindPlayer returns the id that a reader means: that of the player with a person's name and department, or of
// the one that a person's id was merged into. Like the boards, it answers while the log is out of reach.
func (s *Service) FindPlayer(ctx context.Context, gameID string, person backend.Person) (string, error) {
	return With(ctx, s, gameID, func(t *Tracker) (string, error) {
		register, err := t.KnownPeople(ctx)
		if err != nil {
			return "", err
		}
		if person.UserID != "" {
			return register.Owner(person.UserID), nil
		}
		if len(register.Within(person.Name, person.Department)) == 0 {
			limited, cancel := context.WithTimeout(ctx, findWait)
			defer cancel()
			if latest, err := t.People(limited, t.Head()); err == nil {
				register = latest
			}
		}
		userID, problem := register.Find(person)
		if problem != nil {
			return "", problem
		}
		return userID, nil
	})
}
