package httpapi

import (
	"net/http"
	"slices"

	"ladder/backend"
	"ladder/backend/auth"
)

// me tells callers who they are taken for, so that a page can offer only what they may do.
func (a *api) me(r *request) (any, error) {
	caller := r.caller
	return struct {
		Role        auth.Role         `json:"role"`
		Name        string            `json:"name,omitempty"`
		UserID      string            `json:"user_id,omitempty"`
		Department  string            `json:"department,omitempty"`
		IsStaff     bool              `json:"staff"`
		Games       []string          `json:"games,omitempty"`
		Permissions []auth.Permission `json:"permissions"`
	}{
		caller.Role, caller.Name, caller.UserID, caller.Department, caller.IsStaff, caller.Games,
		append([]auth.Permission{}, caller.Role.Permissions()...),
	}, nil
}

func (a *api) createKey(r *request) (any, error) {
	var grant auth.Grant
	if err := r.bind(batchBody, &grant); err != nil {
		return nil, err
	}
	info, credential, err := a.services.Keys.Named.Create(r.ctx, grant)
	r.status = http.StatusCreated
	return struct {
		auth.KeyInfo
		Key string `json:"key"`
	}{info, credential}, err
}

func (a *api) listKeys(r *request) (any, error) {
	return list("keys", a.services.Keys.Named.List(r.ctx)), nil
}

func (a *api) revokeKey(r *request) (any, error) {
	info, err := a.services.Keys.Named.Revoke(r.ctx, r.param("id"))
	return map[string]any{"id": info.ID, "name": info.Name, "revoked": true}, err
}

func (a *api) serverKey(*request) (any, error) {
	keys := a.services.Keys
	return map[string]any{"versions": keys.Versions(), auth.ServerKey: keys.Secrets()[auth.ServerKey]}, nil
}

func (a *api) rotate(r *request) (any, error) {
	name := r.echo.Param("name")
	if !slices.Contains(auth.SecretNames, name) {
		return nil, backend.ErrNotOneOf.On("name", backend.List(auth.SecretNames...), name)
	}
	err := a.services.Keys.Rotate(r.ctx, name, r.query.seen...)
	rotated := map[string]string{"name": name}
	if name != auth.PlayerTokens { // that one only signs, and never leaves the server
		rotated["value"] = a.services.Keys.Secrets()[name]
	}
	return rotated, err
}
