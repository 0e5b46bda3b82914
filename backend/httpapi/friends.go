package httpapi

import "ladder/backend/social"

func (a *api) friends(r *request) (any, error) {
	friends, err := a.services.Friends.List(r.ctx, r.param("user"))
	return map[string]any{"user_id": r.param("user"), "friends": friends, "total": len(friends), "limit": social.MaxFriends}, err
}

func (a *api) addFriend(r *request) (any, error) {
	if err := a.services.Users.CheckFindable(r.ctx, r.caller, r.param("friend")); err != nil {
		return nil, err
	}
	return a.services.Friends.Add(r.ctx, r.param("user"), r.param("friend"))
}

func (a *api) removeFriend(r *request) (any, error) {
	removed, err := a.services.Friends.Remove(r.ctx, r.param("user"), r.param("friend"))
	return map[string]any{"user_id": r.param("friend"), "removed": removed}, err
}

func (a *api) friendBoard(r *request) (any, error) {
	userID, err := r.userID()
	if err != nil {
		return nil, err
	}
	if err := a.mayActFor(r, userID); err != nil {
		return nil, err
	}
	return a.services.Friends.Board(r.ctx, r.view(), userID, r.query.page)
}

func (a *api) friendStats(*request) (any, error) {
	return a.services.Friends.Stats(), nil
}
