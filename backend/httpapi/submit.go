package httpapi

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"ladder/backend"
	"ladder/backend/intake"
	"ladder/backend/ranking"
)

// scoreBody is a submission to any game.
type scoreBody struct {
	UserID       string           `json:"user_id"`
	Name         string           `json:"name"`
	Department   string           `json:"department"`
	Score        verbatim         `json:"score"`
	TimeSpent    verbatim         `json:"time_spent"`
	SubmittedAt  string           `json:"submitted_at"`
	SubmissionID string           `json:"submission_id"`
	Metadata     verbatim         `json:"metadata"`
	Summary      *backend.Summary `json:"summary"`
}

func (b *scoreBody) draft() (ranking.Draft, *backend.Error) {
	at, problem := ranking.ParseTime("submitted_at", b.SubmittedAt)
	return ranking.Draft{
		UserID: b.UserID, Name: b.Name, Groups: backend.Groups{Department: b.Department},
		Score: string(b.Score), TimeSpent: string(b.TimeSpent),
		SubmittedAt: at, SubmissionID: b.SubmissionID, Metadata: string(b.Metadata), Summary: b.Summary,
	}, problem
}

func (a *api) submitOne(c echo.Context, submission intake.Submission) error {
	var body scoreBody
	if err := bind(c, smallBody, &body); err != nil {
		return err
	}
	draft, problem := body.draft()
	if problem != nil {
		return problem
	}
	submission.Drafts, submission.Caller = []ranking.Draft{draft}, callerOf(c)
	receipts, err := a.submit(c, submission)
	if err != nil {
		return err
	}
	return reply(c, statusOf(submission, receipts), &receipts[0])
}

func (a *api) submit(c echo.Context, submission intake.Submission) ([]intake.Receipt, error) {
	receipts, err := a.can.Intake.Submit(c.Request().Context(), submission)
	if a.can.Live != nil {
		a.can.Live.Scored(submission.GameID, receipts)
	}
	for i := range receipts {
		receipts[i].Translate(languageOf(c))
	}
	return receipts, err
}

// statusOf is 200 for scores that were waited for and confirmed, and 202 for any others.
func statusOf(submission intake.Submission, receipts []intake.Receipt) int {
	if submission.Wait && !slices.ContainsFunc(receipts, func(r intake.Receipt) bool { return r.Status != backend.Confirmed }) {
		return http.StatusOK
	}
	return http.StatusAccepted
}

func (a *api) receipt(c echo.Context) error {
	receipt, err := a.can.Intake.Receipt(c.Request().Context(), c.Param("id"))
	receipt.Translate(languageOf(c))
	return answer[intake.Receipt](c)(receipt, err)
}
