package configs

import (
	"errors"
	"net/netip"
	"net/url"
	"strings"
	"time"
)

// OIDC configures company sign-in, which is off while there is no issuer.
type OIDC struct {
	Issuer       string `koanf:"issuer"`
	ClientID     string `koanf:"client_id"`
	ClientSecret string `koanf:"client_secret"`
	// Scopes are asked for besides openid and profile.
	Scopes []string   `koanf:"scopes"`
	Claims OIDCClaims `koanf:"claims"`
	// AdminGroup gives its members the admin role.
	AdminGroup string `koanf:"admin_group"`
	// Lifetime is how long a sign-in lasts. It cannot be renewed, so a leaver keeps access no longer.
	Lifetime time.Duration `koanf:"lifetime"`
}

// OIDCClaims names the claims in which the provider describes a person.
type OIDCClaims struct {
	ID         string `koanf:"id"`
	Name       string `koanf:"name"`
	Department string `koanf:"department"`
	Groups     string `koanf:"groups"`
}

func defaultOIDC() OIDC {
	return OIDC{
		Claims:   OIDCClaims{ID: "sub", Name: "name", Department: "department", Groups: "groups"},
		Lifetime: 12 * time.Hour,
	}
}

// IsOn reports whether staff can sign in.
func (o *OIDC) IsOn() bool { return o.Issuer != "" }

// AllowsSignUp is false while staff can sign in, so that one person is one player.
func (a *Auth) AllowsSignUp() bool { return a.SignUp && !a.OIDC.IsOn() }

func (o *OIDC) problems() map[string]error {
	if !o.IsOn() {
		isUnused := o.ClientID == "" && o.ClientSecret == "" && o.AdminGroup == ""
		return map[string]error{"auth.oidc.issuer": require(isUnused, "it must be set for the rest of auth.oidc to apply")}
	}
	return map[string]error{
		"auth.oidc.issuer":        checkIssuer(o.Issuer),
		"auth.oidc.client_id":     require(o.ClientID != "", "it is needed to sign in"),
		"auth.oidc.client_secret": require(o.ClientSecret != "", "it is needed to sign in"),
		"auth.oidc.claims.id":     require(o.Claims.ID != "", "it must name a claim"),
		"auth.oidc.claims.groups": require(o.Claims.Groups != "" || o.AdminGroup == "", "it must name a claim for auth.oidc.admin_group to apply"),
		"auth.oidc.lifetime":      require(o.Lifetime >= time.Second, "it must be at least 1s"),
	}
}

// checkIssuer allows plain HTTP only on this machine, since the client's secret and the signing keys travel that way.
// It never quotes the URL, which may hold a password.
func checkIssuer(issuer string) error {
	u, err := url.Parse(issuer)
	if err != nil || u.Host == "" || u.User != nil || strings.ContainsAny(issuer, "?#") {
		return errors.New("it must be a URL such as https://login.example.com/realms/staff")
	}
	if strings.Contains(u.Path, "/.well-known/") {
		return errors.New("it must end before /.well-known/")
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	isLoopback := ip.IsLoopback() || u.Hostname() == "localhost"
	return require(u.Scheme == "https" || u.Scheme == "http" && isLoopback, "it must start with https://, unless the provider is on this machine")
}
