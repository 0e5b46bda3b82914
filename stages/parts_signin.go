package stages

import (
	"ladder/backend/auth"
	"ladder/backend/recovery"
	"ladder/backend/signin"
	"ladder/backend/users"
)

// companySignIn returns nil unless a provider is configured. users and codes are nil at a stage without users.
func companySignIn(e *env, users *users.Service, codes *recovery.Service) *signin.Service {
	config := e.config.Auth.OIDC
	if !config.IsOn() {
		return nil
	}
	return signin.New(signin.Options{
		Issuer: config.Issuer, ClientID: config.ClientID, ClientSecret: config.ClientSecret, Scopes: config.Scopes,
		Claims: signin.ClaimNames(config.Claims), AdminGroup: config.AdminGroup, Lifetime: config.Lifetime,
		Keys: e.dir.Keys, Clock: e.clock, Users: users, Recovery: codes,
	})
}

// refuseErasedStaff ends a work account's sign-in when its user is erased.
func refuseErasedStaff(e *env, next auth.Authenticator, users *users.Service) auth.Authenticator {
	guard := &signin.ErasureGuard{Next: next, Directory: users.Directory, Clock: e.clock}
	users.Erasers = append(users.Erasers, guard.Forget)
	return guard
}
