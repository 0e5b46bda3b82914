package intake

import (
	"context"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/people"
	"ladder/backend/ranking"
)

// Someone who has signed in with a work account plays under the id, name and department that it gives them.

// actingCaller settles whether such a person is playing, or is an admin who enters scores for others. From here on
// IsStaff means the first.
func (s *Submission) actingCaller() auth.Caller {
	caller := s.Caller
	switch {
	case !caller.IsStaff:
	case caller.IsTrusted() && (s.ByOrganiser || s.ForOthers):
		caller.IsStaff = false
	default:
		caller.Role = auth.RolePlayer
	}
	return caller
}

// asStaff replaces whomever a draft names. The provider knows of no teams, so they may choose one, unless a roster does.
func asStaff(game *backend.Game, caller auth.Caller, draft ranking.Draft) ranking.Draft {
	draft.UserID, draft.Name, draft.Department = caller.UserID, caller.Name, caller.Department
	if game.Submit == backend.RosterOnly {
		draft.Team = ""
	}
	return draft
}

func (w *writer) checkOnRoster(ctx context.Context, userID string) error {
	member, err := w.findMember(ctx, func(register *people.Register) *people.Member { return register.OnRoster(userID) })
	if err == nil && member == nil {
		return backend.ErrStaffNotOnRoster
	}
	return err
}

func staffOf(jobs []*job) (userIDs []string) {
	for _, j := range jobs {
		if caller := j.submission.Caller; caller.IsStaff {
			userIDs = append(userIDs, caller.UserID)
		}
	}
	return userIDs
}

// confirmStaff runs inside the append, so that no score brings back a name that an erasure has just taken away.
func (a *admission) confirmStaff(caller auth.Caller) error {
	user, registered := a.users[caller.UserID]
	switch {
	case !a.hasDirectory || !caller.IsStaff:
		return nil
	case !registered && a.usersErr != nil:
		return a.usersErr
	case !registered || user.Incarnation != caller.Incarnation:
		return backend.ErrUnauthorized
	default:
		return nil
	}
}

// checkStaffBorder keeps staff to their own scores, and everyone else from those.
func (w *writer) checkStaffBorder(ctx context.Context, caller auth.Caller, userID string) error {
	register, err := w.tracker.People(ctx, w.tracker.Head())
	switch {
	case err != nil:
		return err
	case caller.IsStaff && register.Owner(caller.UserID) != register.Owner(userID):
		return backend.ErrForbidden
	case !caller.IsStaff && register.IsStaff(userID):
		return backend.ErrRegisteredUser
	default:
		return nil
	}
}
