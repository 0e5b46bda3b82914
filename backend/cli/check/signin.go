package check

import (
	"context"

	"ladder/backend/signin"
)

func (c *checker) signIn(ctx context.Context) {
	const subject = "sign-in"
	config := c.config.Auth.OIDC
	if !config.IsOn() {
		return
	}
	err := signin.Probe(ctx, config.Issuer)
	switch {
	case err != nil:
		c.fail(subject, err)
	case c.config.PublicURL == "":
		c.warn(subject, config.Issuer+" answers; set public_url, or people can sign in only by an address that the provider knows")
	default:
		c.report(subject, config.Issuer+" answers; it must allow the redirect URI "+c.config.PublicURL+"/auth/callback", nil)
	}
}
