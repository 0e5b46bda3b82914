package httpapi

import (
	"cmp"
	"encoding/json"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// view returns the board that a request names, in its path or its query.
func (r *request) view() boards.View {
	view := boards.View{
		GameID: r.gameID, Round: r.query.round, Group: r.query.group,
		Dimension: calendar.Dimension(r.query.Get("dimension")), Date: r.query.Get("date"), Period: r.query.Get("period"),
	}
	if region := r.param("region"); region != "" {
		view.Group = backend.Group{Kind: backend.Region, Name: region}
	}
	return view
}

// userID returns the player that a request is about, who is by default the holder of its token.
func (r *request) userID() (string, error) {
	userID := cmp.Or(r.query.Get("user_id"), r.caller.UserID)
	if problem := ranking.CheckUserID(userID); problem != nil {
		return "", problem
	}
	return userID, nil
}

// table serves any combination of period, region and tier.
func (a *api) table(r *request) (any, error) {
	if tier := cmp.Or(r.param("tier"), r.query.Get("tier")); tier != "" {
		return a.services.Boards.TierTable(r.ctx, r.view(), tier, r.query.page)
	}
	return a.services.Boards.Table(r.ctx, r.view(), r.query.page)
}

func (a *api) profile(r *request) (any, error) {
	userID, err := r.userID()
	if err != nil {
		return nil, err
	}
	dimensions, err := a.services.Boards.Profile(r.ctx, r.view(), userID)
	return struct {
		UserID     string                                  `json:"user_id"`
		Dimensions map[calendar.Dimension]*boards.Standing `json:"dimensions"`
	}{userID, dimensions}, err
}

func (a *api) around(r *request) (any, error) {
	userID, err := r.userID()
	if err != nil {
		return nil, err
	}
	return a.services.Boards.Around(r.ctx, r.view(), userID, cmp.Or(r.query.size, 11))
}

func (a *api) players(r *request) (any, error) {
	userIDs := r.query.Values["user_id"]
	if len(userIDs) == 0 {
		return nil, backend.ErrRequired.On("user_id")
	}
	if len(userIDs) > maxPageSize {
		return nil, backend.ErrTooMany.On("user_id", maxPageSize)
	}
	for _, userID := range userIDs {
		if problem := ranking.CheckUserID(userID); problem != nil {
			return nil, problem
		}
	}
	return a.services.Boards.Players(r.ctx, r.view(), userIDs)
}

func (a *api) history(r *request) (any, error) {
	userID := r.query.Get("user_id")
	if problem := ranking.CheckText("user_id", userID, ranking.MaxUserID); problem != nil {
		return nil, problem
	}
	periods, err := a.services.Boards.History(r.ctx, r.view(), r.query.Get("from"), r.query.Get("to"), userID)
	return list("periods", periods), err
}

func (a *api) tiers(r *request) (any, error) {
	return a.services.Boards.Tiers(r.ctx, r.view())
}

func (a *api) regions(*request) (any, error) {
	return struct {
		ranking.Regions
		OwnMap bool `json:"own_map"`
	}{a.options.Regions, a.options.RegionMap != nil}, nil
}

func (a *api) regionMap(*request) (any, error) {
	if a.options.RegionMap == nil {
		return nil, errNoRoute
	}
	return json.RawMessage(a.options.RegionMap), nil
}

func (a *api) regionLeaders(r *request) (any, error) {
	order := r.query.Get("order")
	if order != "" && order != "rank" {
		return nil, backend.ErrNotOneOf.On("order", backend.List("rank"), order)
	}
	return a.services.Boards.Leaders(r.ctx, r.view(), order == "rank")
}

func (a *api) regionUse(*request) (any, error) {
	return list("boards", a.services.Boards.RegionUse()), nil
}
