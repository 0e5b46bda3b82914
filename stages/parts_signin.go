package stages

import (
	"context"
	"time"

	"ladder/backend/auth"
	"ladder/backend/live"
	"ladder/backend/signin"
	"ladder/backend/users"
)

// companySignIn returns nil unless a provider is configured. users is nil at a stage without users.
func companySignIn(e *env, users *users.Service) *signin.Service {
	config := e.config.Auth.OIDC
	if !config.IsOn() {
		return nil
	}
	return signin.New(signin.Options{
		Issuer: config.Issuer, ClientID: config.ClientID, ClientSecret: config.ClientSecret, Scopes: config.Scopes,
		Claims: signin.ClaimNames(config.Claims), AdminGroup: config.AdminGroup, Lifetime: config.Lifetime,
		Keys: e.dir.Keys, Clock: e.clock, Users: users,
	})
}

// refuseErasedUsers shuts an erased user out of private games: at once on this instance, and soon on the others.
func refuseErasedUsers(e *env, next auth.Authenticator, service *users.Service, hub *live.Hub) auth.Authenticator {
	guard := &users.ErasureGuard{Next: next, Directory: service.Directory, Clock: e.clock, OnErased: hub.CredentialsChanged}
	service.Erasers = append(service.Erasers, func(ctx context.Context, _ string) error { return guard.Recheck(ctx) })
	e.life.Every(10*time.Second, "look for erased users", guard.Recheck)
	return guard
}
