package intake

import (
	"cmp"
	"context"
	"slices"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/ranking"
)

// check refuses whatever can be refused without the log's history, and turns drafts into records.
func (w *writer) check(ctx context.Context, game *backend.Game, sub *submission) error {
	sub.revision, sub.scores = game.Revision, make([]backend.Record, len(sub.Drafts))
	invitee, err := w.permit(ctx, game, sub.Caller)
	if err != nil {
		return err
	}
	screened := w.options.Screen != nil && game.Anticheat.Enabled && !sub.ByOrganiser
	for i, draft := range sub.Drafts {
		score, problem := w.checkDraft(game, sub, invitee, draft)
		if problem != nil {
			return sub.blame(problem, i)
		}
		if screened {
			holdForScreening(&score, draft.Summary)
		}
		sub.scores[i] = score
	}
	return nil
}

// blame says which score of a batch a problem is with.
func (sub *submission) blame(problem *backend.Error, i int) error {
	if len(sub.Drafts) > 1 {
		return problem.In("scores", i)
	}
	return problem
}

func holdForScreening(score *backend.Record, summary *backend.Summary) {
	score.Kind = backend.KindPending
	if summary != nil && len(summary.Answers) > 0 {
		score.Detail = new(score.Details())
		score.Detail.Summary = summary
	}
}

func (w *writer) checkDraft(game *backend.Game, sub *submission, invitee *backend.Person, draft ranking.Draft) (backend.Record, *backend.Error) {
	caller := sub.Caller
	switch {
	case invitee != nil:
		draft.UserID, draft.Name, draft.Groups = invitee.UserID, "", backend.Groups{} // the register has the rest
	case caller.IsStaff:
		draft = asStaff(game, caller, draft)
	case isBoundToID(game, caller):
		draft.UserID = cmp.Or(draft.UserID, caller.UserID)
		if draft.UserID != caller.UserID {
			return backend.Record{}, backend.ErrForbidden
		}
	}
	if !draft.SubmittedAt.IsZero() && !caller.IsTrusted() {
		return backend.Record{}, backend.ErrForbidden
	}
	score, problem := ranking.Check(game, &draft, w.options.Clock())
	if problem = cmp.Or(problem, ranking.CheckSummary(draft.Summary), checkTiming(game, &score)); problem != nil {
		return score, problem
	}
	score.Source = backend.FromPlayer
	if sub.ByOrganiser {
		score.Source = backend.FromOrganiser
	}
	if game.IdentifyBy == backend.ByID && score.Name != "" && caller.Role != auth.Anonymous {
		score.Detail = new(score.Details())
		score.Detail.Renames = true
	}
	if invitee != nil {
		score.Detail = new(score.Details())
		score.Detail.ByLink = true
	}
	if caller.IsStaff {
		score.Detail = new(score.Details())
		score.Detail.ByStaff, score.Detail.Renames = true, true
	}
	// The organiser, and so the roster, may name a department that is not on the list, as a sheet may.
	if sub.ByOrganiser || invitee != nil {
		return score, nil
	}
	if game.IdentifyBy == backend.ByName && ranking.IsBlocked(game, score.Name) {
		return score, backend.ErrBlockedName.On("name")
	}
	if caller.IsStaff { // whose department is the company's to say
		return score, nil
	}
	// A stranger's id is taken only if it is a known player's, or the one that their name would get anyway.
	namesPlayer := score.UserID != "" && (sub.mayGiveID() || score.UserID != ranking.IDOfName(score.Name, ""))
	goesByID := game.IdentifyBy == backend.ByID || namesPlayer
	return score, checkListed(game, score.Department, goesByID)
}

// checkTiming is not for sheets, since their authors did not choose their columns for this game.
func checkTiming(game *backend.Game, score *backend.Record) *backend.Error {
	if game.Timing == backend.TimeRequired && score.TimeSpent == 0 {
		return backend.ErrRequired.On("time_spent")
	}
	return nil
}

// checkListed lets a score whose id says who it is for leave the department out. Its player stays in theirs.
func checkListed(game *backend.Game, department string, goesByID bool) *backend.Error {
	switch {
	case len(game.Departments) == 0 || slices.Contains(game.Departments, department):
		return nil
	case department != "":
		return backend.ErrUnknownDepartment.On("department", department)
	case !goesByID:
		return backend.ErrRequired.On("department")
	default:
		return nil
	}
}
