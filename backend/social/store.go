package social

import (
	"context"
	"time"
)

// Side is one direction of following. Its values are stored.
type Side string

// The sides.
const (
	FriendsOf   Side = "friends"
	FollowersOf Side = "followers"
)

// Circle names a player's friends, or their followers, as of one change to them.
type Circle struct {
	UserID string
	Side   Side
	// Stamp is never reused. It is empty for a circle that has never had a member.
	Stamp string
}

// CircleChange is one member joining or leaving a circle, which had the stamp Before.
type CircleChange struct {
	Circle
	Before string
	Member string
	Joins  bool
}

// Store is the truth about who follows whom.
type Store interface {
	// Circles returns a player's two circles as they stand.
	Circles(ctx context.Context, userID string) (friends, followers Circle, err error)
	// Members returns who is in a circle now, with its stamp of the same moment.
	Members(ctx context.Context, circle Circle) (Circle, []string, error)
	// SetFriend returns no changes if it was so already. It refuses to add a player whom nothing is known of.
	SetFriend(ctx context.Context, userID, friendID string, follows bool) ([]CircleChange, error)
	// EraseFriends takes a player out of every circle, and returns those that changed, their own too.
	EraseFriends(ctx context.Context, userID string) ([]Circle, error)
}

// Copies keeps circles where they are quick to read. It may lose them, or go back in time.
type Copies interface {
	// Select returns those of the candidates who are in a circle or, given nil, all of its members. found
	// is false unless there is a whole copy with that stamp.
	Select(ctx context.Context, circle Circle, candidates []string) (members []string, found bool, err error)
	Keep(ctx context.Context, circle Circle, members []string) error
	// Change applies each change whose circle is as it was before, and drops the other circles.
	Change(ctx context.Context, changes []CircleChange) error
	Drop(ctx context.Context, circles []Circle) error
}

// Presence remembers who has been active lately.
type Presence interface {
	// Touch counts players as online until a moment that is a lifetime away.
	Touch(ctx context.Context, userIDs []string, until time.Time, lifetime time.Duration) error
	// Online says for each player whether they are, at that moment.
	Online(ctx context.Context, userIDs []string, now time.Time) ([]bool, error)
}
