package redis_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/store/redis"
)

func TestABadURLNeverShowsItsPassword(t *testing.T) {
	for _, password := range []string{"12/secret", "12?secret", "%zzsecret"} {
		_, err := redis.DialSocial("redis://:" + password + "@127.0.0.1:1")
		require.ErrorContains(t, err, "percent-encode")
		assert.NotContains(t, err.Error(), "secret")
	}
	_, err := redis.DialSocial("redis://127.0.0.1:1/first")
	assert.ErrorContains(t, err, `"first"`)
}
