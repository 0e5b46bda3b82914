package httpapi

import (
	"cmp"
	"slices"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/ranking"
)

// group returns the kind of group in the path, with the group's name if the path has one.
func (r *request) group() (backend.Group, error) {
	kind := backend.GroupKind(r.param("kind"))
	if !slices.Contains(backend.GroupKinds, kind) {
		return backend.Group{}, backend.ErrNotOneOf.On("kind", backend.List(backend.GroupKinds...), kind)
	}
	name, problem := ranking.CleanText(string(kind), r.param("group"), ranking.MaxGroupName)
	if problem != nil {
		return backend.Group{}, problem
	}
	return backend.Group{Kind: kind, Name: name}, nil
}

func (a *api) groupCounts(r *request) (any, error) {
	counts, err := a.services.Boards.GroupCounts(r.ctx, r.view())
	return map[string]any{"totals": counts}, err
}

func (a *api) groups(r *request) (any, error) {
	group, err := r.group()
	if err != nil {
		return nil, err
	}
	return a.services.Boards.Groups(r.ctx, r.view(), group.Kind, r.query.page)
}

func (a *api) trueGroups(r *request) (any, error) {
	group, err := r.group()
	if err != nil {
		return nil, err
	}
	return a.services.Boards.TrueGroups(r.ctx, r.gameID, group.Kind, r.query.page)
}

func (a *api) groupStanding(r *request) (_ any, err error) {
	view := r.view()
	if view.Group, err = r.group(); err != nil {
		return nil, err
	}
	return a.services.Boards.GroupStanding(r.ctx, view)
}

func (a *api) renameGroup(r *request) (any, error) {
	group, err := r.group()
	if err != nil {
		return nil, err
	}
	var body struct {
		Name string `json:"name"`
	}
	if err := r.bind(smallBody, &body); err != nil {
		return nil, err
	}
	return a.services.Organiser.RenameGroup(r.ctx, r.gameID, group, body.Name, r.query.seen...)
}

// parts lists a player's parts. Through a freeze, only their own link or token shows the new ones.
func (a *api) parts(r *request) (any, error) {
	self := r.caller.UserID
	if r.caller.Invitation != "" {
		invitee, err := a.services.Intake.Invitee(r.ctx, r.gameID, r.caller.Invitation)
		if err != nil {
			return nil, err
		}
		self = invitee.UserID
	}
	given := cmp.Or(r.query.Get("user_id"), self)
	if problem := ranking.CheckUserID(given); problem != nil {
		return nil, problem
	}
	userID, err := a.services.Followers.FindPlayer(r.ctx, r.gameID, backend.Person{UserID: given})
	if err != nil {
		return nil, err
	}
	seesThroughFreeze := r.caller.Covers(r.gameID) && (given == self || r.caller.May(auth.Score))
	parts, err := a.services.Boards.Parts(r.ctx, r.gameID, userID, seesThroughFreeze)
	return map[string]any{"user_id": userID, "parts": parts}, err
}
