package httpapi

import (
	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/recovery"
)

// wayBack is one secret, to be typed or to be opened.
type wayBack struct {
	Code recovery.Code `json:"recovery_code,omitempty"`
	Link string        `json:"sign_in_link,omitempty"`
}

// signedIn is the reply to someone who has signed up or come back.
type signedIn struct {
	auth.Token
	wayBack
}

// wayBackOf puts the code in the link's fragment, which no server or proxy logs.
func (a *api) wayBackOf(r *request, code recovery.Code) wayBack {
	return wayBack{Code: code, Link: a.baseURL(r) + "/#recovery=" + string(code)}
}

func (a *api) issueWayBack(r *request, user backend.User, options recovery.Options) (wayBack, error) {
	code, err := a.services.Recovery.Issue(r.ctx, user, options)
	if err != nil {
		return wayBack{}, err
	}
	return a.wayBackOf(r, code), nil
}

// mayHoldCode reports whether a code would give the caller nothing that they lack. It is good in every game
// and outlasts every key, so it would widen a limited token, a named server key or a work account's sign-in.
func mayHoldCode(caller auth.Caller) bool {
	if caller.May(auth.Administer) {
		return true
	}
	return !caller.IsStaff && !caller.Scope().IsLimited()
}

func (a *api) replaceRecoveryCode(r *request) (any, error) {
	if !mayHoldCode(r.caller) {
		return nil, backend.ErrForbidden
	}
	var options recovery.Options
	if err := r.bindOptional(smallBody, &options); err != nil {
		return nil, err
	}
	user, err := a.services.Users.User(r.ctx, r.param("user"))
	if err != nil {
		return nil, err
	}
	way, err := a.issueWayBack(r, user, options)
	return struct {
		UserID string `json:"user_id"`
		wayBack
	}{user.UserID, way}, err
}

func (a *api) recoverAccount(r *request) (any, error) {
	var body struct {
		Code string `json:"recovery_code"`
	}
	if err := r.bind(smallBody, &body); err != nil {
		return nil, err
	}
	code, err := recovery.ParseCode(body.Code)
	if err != nil {
		return nil, err
	}
	user, err := a.services.Recovery.Holder(r.ctx, code)
	if err != nil {
		return nil, err
	}
	token, err := a.services.Keys.Mint(user, auth.Scope{})
	return signedIn{token, a.wayBackOf(r, code)}, err
}
