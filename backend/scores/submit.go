package scores

import (
	"cmp"
	"context"
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

// submission is a backend.Submission on its way into the log.
type submission struct {
	backend.Submission
	revision int64            // of the game that it was checked against
	scores   []backend.Record // once admitted, as they stand in the log
	repeated bool             // some of them were there already

	// Set for one that waited plainly, if it was ranked in time.
	ranked bool
	places *backend.Reading // nil if it has to read them itself
}

// Submit implements backend.Intake.
func (s *Service) Submit(ctx context.Context, request backend.Submission) ([]backend.Receipt, error) {
	return onLane(ctx, s, request.GameID, func(l *lane) ([]backend.Receipt, error) {
		sub := &submission{Submission: request}
		if err := l.check(ctx, l.now().head.Game, sub); err != nil {
			return nil, err
		}
		j := &job{submission: sub}
		if err := l.run(j); err != nil {
			return nil, err
		}
		receipts := l.followUp(ctx, j)
		if l.now().replaced {
			return l.reissue(ctx, receipts)
		}
		return receipts, nil
	})
}

// reissue makes receipts again after the log may have gone back. A score that it has lost is not
// acknowledged, so that its sender tries again.
func (l *lane) reissue(ctx context.Context, receipts []backend.Receipt) ([]backend.Receipt, error) {
	ids := make([]string, len(receipts))
	for i := range receipts {
		ids[i] = receipts[i].ID
	}
	found, err := ranking.FindStories(ctx, l.Log, l.key, ids)
	if err != nil {
		return nil, err
	}
	stories := make([]ranking.Story, len(ids))
	for i, id := range ids {
		if found[id] == nil {
			return nil, l.explainLoss(ctx)
		}
		stories[i] = *found[id]
	}
	if placed, err := l.receiptsFor(ctx, l.id, stories); err == nil {
		return placed, nil
	}
	return unranked(l.now().head.Game, stories), nil
}

// followUp runs once the scores are safe, so a failure only leaves the receipts saying less.
func (l *lane) followUp(ctx context.Context, j *job) []backend.Receipt {
	sub, head := j.submission, j.head
	stories := make([]ranking.Story, len(sub.scores))
	for i := range sub.scores {
		stories[i] = ranking.NewStory(&sub.scores[i])
	}
	known := !sub.repeated || l.recall(ctx, stories) == nil
	for _, story := range stories {
		if isPending(story) && l.Screen != nil {
			l.Screen(story.Entry)
		}
	}
	ranked := sub.ranked || known && sub.Wait && !j.waitsPlainly() && l.awaitOutcomes(ctx, stories, head.Seq)
	receipts := unranked(head.Game, stories)
	if sub.places != nil {
		for i, window := range sub.places.Windows {
			confirm(&receipts[i], &sub.scores[i], &sub.places.Cursor, window)
		}
	} else if ranked || known && sub.repeated {
		_ = l.complete(ctx, receipts, stories)
	}
	return receipts
}

// recall brings the stories of repeated submissions up to date.
func (l *lane) recall(ctx context.Context, stories []ranking.Story) error {
	ids := make([]string, len(stories))
	for i, story := range stories {
		ids[i] = story.Entry.ID
	}
	latest, err := ranking.FindStories(ctx, l.Log, l.key, ids)
	for i, id := range ids {
		if story := latest[id]; story != nil {
			stories[i] = *story
		}
	}
	return err
}

// check refuses whatever can be refused without the log's history, and turns drafts into records.
func (l *lane) check(ctx context.Context, game *backend.Game, sub *submission) error {
	sub.revision, sub.scores = game.Revision, make([]backend.Record, len(sub.Drafts))
	invitee, err := l.permit(ctx, game, sub.Caller)
	if err != nil {
		return err
	}
	for i, draft := range sub.Drafts {
		var problem *backend.Error
		if sub.scores[i], problem = l.checkDraft(game, sub, invitee, draft); problem != nil {
			if len(sub.Drafts) > 1 {
				return problem.In("scores", i)
			}
			return problem
		}
		if l.Screen != nil && game.Anticheat.Enabled && !sub.ByOrganiser {
			holdForScreening(&sub.scores[i], draft.Summary)
		}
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

func (l *lane) checkDraft(game *backend.Game, sub *submission, invitee *backend.Person, draft backend.Draft) (backend.Record, *backend.Error) {
	caller := sub.Caller
	switch {
	case invitee != nil:
		draft.UserID, draft.Name, draft.Department = invitee.UserID, invitee.Name, invitee.Department
	case caller.Role == backend.RolePlayer && !game.IsQuiz() && draft.UserID == "":
		draft.UserID = caller.UserID
	case caller.Role == backend.RolePlayer && !game.IsQuiz() && draft.UserID != caller.UserID:
		return backend.Record{}, backend.ErrForbidden
	}
	if !draft.SubmittedAt.IsZero() && caller.Role < backend.RoleServer {
		return backend.Record{}, backend.ErrForbidden
	}
	score, err := ranking.Check(game, &draft, l.Clock())
	if err = cmp.Or(err, ranking.CheckSummary(draft.Summary)); err != nil {
		return score, err
	}
	if game.IsQuiz() && draft.UserID != "" && draft.UserID != score.UserID {
		return score, backend.ErrBadValue.On("user_id", backend.Text{
			English: "left out: the quiz knows its players by name and department", Chinese: "空的：内置竞赛按姓名和部门识别选手",
		})
	}
	if !game.IsQuiz() && draft.Department != "" {
		return score, backend.ErrBadValue.On("department", backend.Text{
			English: "left out: only the quiz has departments", Chinese: "空的：只有内置竞赛有部门",
		})
	}
	score.Source = backend.FromPlayer
	if sub.ByOrganiser {
		score.Source = backend.FromOrganiser
	}
	if game.IsQuiz() {
		return score, checkQuizScore(game, &score, sub.ByOrganiser || invitee != nil)
	}
	if score.Name != "" && caller.Role > backend.Anonymous {
		score.Detail = &backend.Detail{Metadata: score.Details().Metadata, Renames: true}
	}
	return score, nil
}

// checkQuizScore adds the quiz's own demands. The organiser, and so the roster, may name a player
// whose department is not on the list, as an imported sheet may.
func checkQuizScore(game *backend.Game, score *backend.Record, vouchedFor bool) *backend.Error {
	switch {
	case score.TimeSpent == 0:
		return backend.ErrRequired.On("time_spent")
	case vouchedFor || len(game.Departments) == 0 || slices.Contains(game.Departments, score.Department):
		return nil
	case score.Department == "":
		return backend.ErrRequired.On("department")
	default:
		return backend.ErrUnknownDepartment.On("department", score.Department)
	}
}
