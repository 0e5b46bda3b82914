package limits

import (
	"crypto/rand"
	"strings"
)

// An account is self-made if its id has this prefix and this length. So a token tells it without a look-up.
const (
	SelfMadePrefix = "u_"
	SelfMadeLength = 18
)

// serverMadePrefix starts the id of an account that a game's server or an admin has signed up.
const serverMadePrefix = "s_"

// IsSelfMade reports whether a user id is of the kind that a stranger gets by signing up.
func IsSelfMade(userID string) bool {
	return len(userID) == SelfMadeLength && strings.HasPrefix(userID, SelfMadePrefix)
}

// NewUserID returns a random id for an account that is signed up.
func NewUserID(isSelfMade bool) string {
	prefix := serverMadePrefix
	if isSelfMade {
		prefix = SelfMadePrefix
	}
	return prefix + strings.ToLower(rand.Text()[:SelfMadeLength-len(prefix)])
}
