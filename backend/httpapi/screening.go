package httpapi

import (
	"slices"

	"ladder/backend"
	"ladder/backend/screening"
)

func (a *api) appeal(r *request) (any, error) {
	var body struct {
		Message string `json:"message"`
	}
	if err := r.bind(smallBody, &body); err != nil {
		return nil, err
	}
	if err := a.services.Review.Appeal(r.ctx, r.scoreID(), body.Message, r.caller); err != nil {
		return nil, err
	}
	return a.receipt(r)
}

func (a *api) screeningStats(r *request) (any, error) {
	return a.services.Review.Stats(r.ctx, r.query.Get("game"))
}

func (a *api) cases(r *request) (any, error) {
	statuses := screening.AwaitingReview
	if status := backend.Status(r.query.Get("status")); status != "" {
		if status != backend.Rejected && !slices.Contains(screening.AwaitingReview, status) {
			return nil, backend.ErrNotOneOf.On("status", backend.List("suspicious", "appealed", "rejected"), status)
		}
		statuses = []backend.Status{status}
	}
	cases, err := a.services.Review.Cases(r.ctx, r.query.Get("game"), statuses, r.query.page)
	translateCases(cases.Scores, r.language())
	return cases, err
}

func (a *api) notices(r *request) (any, error) {
	notices, err := a.services.Review.Notices(r.ctx, r.query.Get("after"), r.caller.Covers)
	translateCases(notices.Scores, r.language())
	return notices, err
}

func translateCases(cases []screening.Case, language string) {
	for i := range cases {
		cases[i].Translate(language)
	}
}

func (a *api) oneCase(r *request) (any, error) {
	found, err := a.services.Review.Case(r.ctx, r.scoreID())
	found.Translate(r.language())
	return found, err
}

func (a *api) giveVerdict(r *request) (any, error) {
	var body struct {
		Verdict string `json:"verdict"`
		Note    string `json:"note"`
	}
	if err := r.bind(smallBody, &body); err != nil {
		return nil, err
	}
	if body.Verdict != "confirm" && body.Verdict != "reject" {
		return nil, backend.ErrNotOneOf.On("verdict", backend.List("confirm", "reject"), body.Verdict)
	}
	decided, err := a.services.Review.Rule(r.ctx, r.scoreID(), body.Verdict == "confirm", body.Note, r.query.seen...)
	decided.Translate(r.language())
	return decided, err
}

func (a *api) deadLetters(r *request) (any, error) {
	letters, err := a.services.Review.DeadLetters(r.ctx)
	return list("messages", letters), err
}

func (a *api) clearDeadLetters(r *request) (any, error) {
	err := a.services.Review.ClearDeadLetters(r.ctx)
	return list("messages", []screening.DeadLetter{}), err
}
