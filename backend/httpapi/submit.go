package httpapi

import (
	"net/http"

	"ladder/backend"
	"ladder/backend/intake"
	"ladder/backend/ranking"
)

const maxBatch = 1000

// scoreBody is a submission to any game.
type scoreBody struct {
	UserID       string           `json:"user_id"`
	Name         string           `json:"name"`
	Department   string           `json:"department"`
	Team         string           `json:"team"`
	Part         string           `json:"part"`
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
		UserID: b.UserID, Name: b.Name, Groups: backend.Groups{Department: b.Department, Team: b.Team}, Part: b.Part,
		Score: string(b.Score), TimeSpent: string(b.TimeSpent),
		SubmittedAt: at, SubmissionID: b.SubmissionID, Metadata: string(b.Metadata), Summary: b.Summary,
	}, problem
}

func (a *api) submitScore(r *request) (any, error) {
	return a.submitOne(r, intake.Submission{Wait: r.query.wait})
}

// submitOne submits the score that is the request's body.
func (a *api) submitOne(r *request, submission intake.Submission) (any, error) {
	var body scoreBody
	if err := r.bind(smallBody, &body); err != nil {
		return nil, err
	}
	draft, problem := body.draft()
	if problem != nil {
		return nil, problem
	}
	submission.Drafts = []ranking.Draft{draft}
	receipts, err := a.submit(r, submission)
	if err != nil {
		return nil, err
	}
	return &receipts[0], nil
}

func (a *api) submitBatch(r *request) (any, error) {
	var body struct {
		Scores []scoreBody `json:"scores"`
	}
	if err := r.bind(batchBody, &body); err != nil {
		return nil, err
	}
	if len(body.Scores) == 0 {
		return nil, backend.ErrRequired.On("scores")
	}
	if len(body.Scores) > maxBatch {
		return nil, backend.ErrTooMany.On("scores", maxBatch)
	}
	submission := intake.Submission{Wait: r.query.wait, ForOthers: true, Drafts: make([]ranking.Draft, len(body.Scores))}
	for i := range body.Scores {
		draft, problem := body.Scores[i].draft()
		if problem != nil {
			return nil, problem.In("scores", i)
		}
		submission.Drafts[i] = draft
	}
	receipts, err := a.submit(r, submission)
	return list("receipts", receipts), err
}

// submit enters scores in the request's game, as its caller. It makes the status 202, unless all of them
// were waited for and confirmed.
func (a *api) submit(r *request, submission intake.Submission) ([]intake.Receipt, error) {
	submission.GameID = r.gameID
	submission.Caller = r.caller
	receipts, err := a.services.Intake.Submit(r.ctx, submission)
	if a.services.Live != nil {
		a.services.Live.Scored(r.gameID, receipts)
	}
	for i := range receipts {
		receipts[i].Translate(r.language())
		if !submission.Wait || receipts[i].Status != backend.Confirmed {
			r.status = http.StatusAccepted
		}
	}
	return receipts, err
}

func (a *api) receipt(r *request) (any, error) {
	receipt, err := a.services.Intake.Receipt(r.ctx, r.scoreID())
	receipt.Translate(r.language())
	return receipt, err
}
