package redisconn_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/store/redis/redisconn"
)

func TestABadURLNeverShowsItsPassword(t *testing.T) {
	for _, password := range []string{"12/secret", "12?secret", "%zzsecret"} {
		_, err := redisconn.Options("redis://:" + password + "@127.0.0.1:1")
		require.ErrorContains(t, err, "percent-encode")
		assert.NotContains(t, err.Error(), "secret")
	}
	_, err := redisconn.Options("redis://127.0.0.1:1/first")
	assert.ErrorContains(t, err, `"first"`)
}
