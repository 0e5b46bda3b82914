package configs_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/configs"
)

func TestABadSignInSettingIsNamed(t *testing.T) {
	const client = "client_id: ladder, client_secret: hunter2"
	const whole = "issuer: https://login.example, " + client
	load := func(settings string) error {
		_, err := configs.Load(configs.Sources{File: yamlFile(t, fmt.Sprintf("auth: {oidc: {%s}}", settings))})
		return err
	}
	require.NoError(t, load(whole))
	require.NoError(t, load("issuer: 'http://127.0.0.1:9000/staff', "+client))

	for settings, key := range map[string]string{
		client:                             "issuer",
		"issuer: login.example, " + client: "issuer",
		"issuer: http://login.example, " + client:                                   "issuer",
		"issuer: 'https://me:hunter2@login.example', " + client:                     "issuer",
		"issuer: https://login.example/.well-known/openid-configuration, " + client: "issuer",
		"issuer: https://login.example, client_id: ladder":                          "client_secret",
		"issuer: https://login.example, client_secret: hunter2":                     "client_id",
		whole + ", claims: {id: ''}":                                                "claims.id",
		whole + ", claims: {groups: ''}, admin_group: admins":                       "claims.groups",
		whole + ", lifetime: 0s":                                                    "lifetime",
	} {
		err := load(settings)
		require.ErrorContains(t, err, "configuration key auth.oidc."+key+":", settings)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
