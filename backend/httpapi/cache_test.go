package httpapi

import (
	"encoding/json"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/follower"
)

func TestRepliesThatAreAskedForTogetherStayWithinTheCachesBound(t *testing.T) {
	var cache replyCache
	body := make(json.RawMessage, maxCachedBytes/4)
	var waiting []*cachedReply
	for n := range 10 {
		key := replyKey{query: strconv.Itoa(n)}
		waiting = append(waiting, cache.entry(key, follower.Version{}, time.Now(), func() (json.RawMessage, error) { return body, nil }))
	}
	for _, entry := range waiting {
		got, err := entry.body()
		require.NoError(t, err)
		assert.Len(t, got, len(body))
		assert.LessOrEqual(t, cache.bytes, maxCachedBytes)
	}
}
