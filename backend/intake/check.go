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
		if problem != nil && len(sub.Drafts) > 1 {
			return problem.In("scores", i)
		} else if problem != nil {
			return problem
		}
		if screened {
			holdForScreening(&score, draft.Summary)
		}
		sub.scores[i] = score
	}
	return nil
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
	if invitee != nil {
		draft.UserID, draft.Name, draft.Groups = invitee.UserID, invitee.Name, invitee.Groups
	} else if isBoundToID(game, caller) {
		draft.UserID = cmp.Or(draft.UserID, caller.UserID)
		if draft.UserID != caller.UserID {
			return backend.Record{}, backend.ErrForbidden
		}
	}
	if !draft.SubmittedAt.IsZero() && caller.Role < auth.RoleServer {
		return backend.Record{}, backend.ErrForbidden
	}
	score, problem := ranking.Check(game, &draft, w.options.Clock())
	if problem = cmp.Or(problem, ranking.CheckSummary(draft.Summary), checkFields(game, &draft, &score)); problem != nil {
		return score, problem
	}
	score.Source = backend.FromPlayer
	if sub.ByOrganiser {
		score.Source = backend.FromOrganiser
	}
	if game.IdentifyBy == backend.ByID && score.Name != "" && caller.Role > auth.Anonymous {
		score.Detail = &backend.Detail{Metadata: score.Details().Metadata, Renames: true}
	}
	// The organiser, and so the roster, may name a department that is not on the list, as a sheet may.
	if sub.ByOrganiser || invitee != nil {
		return score, nil
	}
	return score, checkListed(game, score.Department)
}

// checkFields demands what the game's rules ask of a submission, and refuses what they would pass over.
// A sheet is spared both, since its author did not choose its columns for this game.
func checkFields(game *backend.Game, draft *ranking.Draft, score *backend.Record) *backend.Error {
	if draft.UserID != "" && draft.UserID != score.UserID {
		return backend.ErrBadValue.On("user_id", backend.Text{
			English: "left out: this game knows its players by name and department", Chinese: "空的：该比赛按姓名和部门识别选手",
		})
	}
	for _, kind := range backend.GroupKinds {
		if draft.Group(kind).Name != "" && !game.Uses(kind) {
			return backend.ErrBadValue.On(string(kind), backend.Text{English: "left out: this game has none", Chinese: "空的：该游戏没有这一项"})
		}
	}
	if game.Timing == backend.TimeRequired && score.TimeSpent == 0 {
		return backend.ErrRequired.On("time_spent")
	}
	return nil
}

func checkListed(game *backend.Game, department string) *backend.Error {
	switch {
	case len(game.Departments) == 0 || slices.Contains(game.Departments, department):
		return nil
	case department == "":
		return backend.ErrRequired.On("department")
	default:
		return backend.ErrUnknownDepartment.On("department", department)
	}
}
