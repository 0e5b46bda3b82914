package intake

import (
	"slices"

	"ladder/backend"
	"ladder/backend/people"
	"ladder/backend/ranking"
)

// identify gives each of a submission's scores the player that it is for, as the log has them now. A repeat
// keeps the player that it was logged for.
func (a *admission) identify(sub *submission) error {
	game := a.batch.Game
	sub.people = a.people
	for i := range sub.scores {
		score := &sub.scores[i]
		if first, repeat := a.logged[score.ID]; repeat {
			score.UserID = first.UserID
			continue
		}
		if game.IdentifyBy == backend.ByName {
			if problem := findByName(a.people, score, sub.mayGiveID()); problem != nil {
				return sub.blame(problem, i)
			}
			if !sub.mayGiveID() && a.people.IsStaff(score.UserID) {
				return backend.ErrRegisteredUser
			}
		}
		a.people.Complete(score)
		ranking.MoveIntoDay(game, score, a.batch.Now)
		a.people.Note(score)
	}
	return nil
}

// mayGiveID reports whether the ids in a submission are to be believed, where players go by name.
func (sub *submission) mayGiveID() bool {
	return sub.Caller.IsTrusted() || sub.Caller.IsStaff || sub.Caller.Invitation != ""
}

// findByName lets anyone give an id in order to say which of several namesakes they are, or that they are a
// player whom the organiser has renamed or moved. Their device cannot learn of that while they have no rank.
func findByName(register *people.Register, score *backend.Record, mayGiveID bool) *backend.Error {
	given := score.UserID
	isKnown := register.Member(given) != nil
	switch {
	case given != "" && mayGiveID && isKnown:
		return nil
	case score.Name == "":
		return backend.ErrRequired.On("name")
	case given != "" && mayGiveID:
		return nil
	}
	candidates := register.Candidates(score.Name, score.Department)
	owner := register.Owner(given)
	isCandidate := slices.ContainsFunc(candidates, func(m *people.Member) bool { return m.UserID == owner })
	hasOldDetails := len(candidates) == 0 && isKnown && register.Member(given).HasBeenCalled(score.Name)
	if isCandidate || hasOldDetails {
		register.Assign(score, owner)
		return nil
	}
	userID, problem := register.Choose(score.Person(), candidates)
	if given != "" && given != userID {
		return backend.ErrBadValue.On("user_id", backend.Text{
			English: "that of a player with this name and department", Chinese: "该姓名和部门下某位选手的编号",
		})
	}
	if problem == nil {
		register.Assign(score, userID)
	}
	return problem
}
