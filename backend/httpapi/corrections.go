package httpapi

import (
	"cmp"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/intake"
	"ladder/backend/organiser"
)

var errEmptyEdit = backend.Define(backend.Invalid, "required",
	"give at least one of %s, name, department, team and merge_into", "请至少提供 %s、name、department、team、merge_into 中的一项").
	Plainly("change %[1]s or something else about the player", "请修改%[1]s或该选手的其他信息")

// defaultLimit is the length of a list of attempts or changes, unless the request gives one.
const defaultLimit = 100

func (a *api) attempts(r *request) (any, error) {
	search := organiser.AttemptSearch{
		UserID: r.query.Get("user_id"), Text: r.query.Get("q"), WithoutLink: r.query.withoutLink,
		Before: int64(r.query.before), Limit: cmp.Or(r.query.limit, defaultLimit),
	}
	if search.UserID != "" {
		search.Limit = cmp.Or(r.query.limit, maxPageSize)
	}
	return a.services.Organiser.Attempts(r.ctx, r.gameID, search)
}

func (a *api) findPlayers(r *request) (any, error) {
	return a.services.Organiser.FindPlayers(r.ctx, r.gameID, r.query.Get("q"), r.query.page)
}

func (a *api) enterScore(r *request) (any, error) {
	return a.submitOne(r, intake.Submission{ByOrganiser: true, Wait: true, Seen: r.query.seen})
}

func (a *api) voidScore(r *request) (any, error) {
	return a.services.Organiser.SetVoided(r.ctx, r.scoreID(), true, r.query.seen...)
}

func (a *api) restoreScore(r *request) (any, error) {
	if !r.caller.May(auth.Organise) {
		return a.services.Organiser.RestoreUnlessRejected(r.ctx, r.scoreID(), r.query.seen...)
	}
	return a.services.Organiser.SetVoided(r.ctx, r.scoreID(), false, r.query.seen...)
}

func (a *api) amendScore(r *request) (any, error) {
	var body struct {
		Score     verbatim `json:"score"`
		TimeSpent verbatim `json:"time_spent"`
	}
	if err := r.bind(smallBody, &body); err != nil {
		return nil, err
	}
	if body.Score == "" && body.TimeSpent == "" {
		return nil, backend.ErrRequired.On("score")
	}
	amendment := organiser.Amendment{Score: string(body.Score), TimeSpent: string(body.TimeSpent)}
	return a.services.Organiser.Amend(r.ctx, r.scoreID(), amendment, r.query.seen...)
}

func (a *api) onePlayer(r *request) (any, error) {
	return a.services.Organiser.Player(r.ctx, r.gameID, r.param("user"))
}

func (a *api) editPlayer(r *request) (any, error) {
	var edit organiser.PlayerEdit
	if err := r.bind(smallBody, &edit); err != nil {
		return nil, err
	}
	if edit == (organiser.PlayerEdit{}) {
		return nil, errEmptyEdit.On("hidden")
	}
	return a.services.Organiser.EditPlayer(r.ctx, r.gameID, r.param("user"), edit, r.query.seen...)
}

func (a *api) replaceLink(r *request) (any, error) {
	link, err := a.services.Organiser.ReplaceLink(r.ctx, r.gameID, r.param("user"), r.query.seen...)
	return struct {
		backend.Person
		Link   string `json:"link"`
		Change string `json:"change"`
	}{link.Person, a.invitationPrefix(r, r.gameID) + link.Token, link.Change}, err
}

func (a *api) undo(r *request) (any, error) {
	return undone(r), a.services.Organiser.Undo(r.ctx, r.gameID, r.param("id"), r.query.seen...)
}

func undone(r *request) any { return map[string]any{"id": r.param("id"), "undone": true} }

func (a *api) hidden(r *request) (any, error) {
	players, err := a.services.Organiser.Hidden(r.ctx, r.gameID)
	return list("players", players), err
}

func (a *api) changes(r *request) (any, error) {
	changes, err := a.services.Organiser.Changes(r.ctx, r.gameID, int64(r.query.before), cmp.Or(r.query.limit, defaultLimit))
	return list("changes", changes), err
}
