package backend

import (
	"context"
	"time"
)

// MaxFriends is how many players one may follow.
const MaxFriends = 5000

// Refusals of a change of friends.
var (
	ErrSelfFriend = Define(Invalid, "self_friend",
		"players cannot add themselves as a friend", "不能添加自己为好友")
	ErrTooManyFriends = Define(Conflict, "too_many_friends",
		"a player may have at most %d friends; remove one first", "好友最多 %d 位，请先删除一位")
)

// Friends keeps who follows whom, and ranks each player among those they follow.
type Friends interface {
	// List returns a player's friends in order of id.
	List(ctx context.Context, userID string) ([]Friend, error)
	Add(ctx context.Context, userID, friendID string) (Friend, error)
	// Remove reports whether they were a friend.
	Remove(ctx context.Context, userID, friendID string) (bool, error)
	// Board is as fresh as any other read. Its page runs through the ranked and on through the unranked.
	Board(ctx context.Context, view View, userID string, page Page) (FriendTable, error)
	Stats() FriendStats
}

// Friend is someone whom a player follows.
type Friend struct {
	UserID string `json:"user_id"`
	Name   string `json:"name"`
	Mutual bool   `json:"mutual"`
	Online *bool  `json:"online,omitempty"` // only if they follow back
}

// FriendRow is one line of a friends' board.
type FriendRow struct {
	Row
	Mutual bool  `json:"mutual"`
	Online *bool `json:"online,omitempty"`
}

// FriendTable is part of the board of a player and their friends.
type FriendTable struct {
	Entries       []FriendRow `json:"entries"`
	Total         int         `json:"total"`
	Unranked      []Friend    `json:"unranked"`
	UnrankedTotal int         `json:"unranked_total"`
	Me            *Row        `json:"me"`
	Frozen        bool        `json:"frozen"`
	PeriodInfo
}

// FriendStats says how one instance has served friends' boards since it started.
type FriendStats struct {
	Hits    int64     `json:"hits"`
	Misses  int64     `json:"misses"`
	HitRate float64   `json:"hit_rate"`
	Latency Latencies `json:"latency"`
}

// Latencies is a histogram in milliseconds. A percentile is the bound of the bucket that it falls in.
type Latencies struct {
	Count   int64           `json:"count"`
	Mean    float64         `json:"mean_ms"`
	P50     float64         `json:"p50_ms"`
	P99     float64         `json:"p99_ms"`
	Buckets []LatencyBucket `json:"buckets"`
}

// LatencyBucket counts the calls that were too slow for the bucket before it. The last has no bound.
type LatencyBucket struct {
	UpTo  *float64 `json:"up_to_ms"`
	Count int64    `json:"count"`
}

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

// FriendStore is the truth about who follows whom.
type FriendStore interface {
	// Circles returns a player's two circles as they stand.
	Circles(ctx context.Context, userID string) (friends, followers Circle, err error)
	// Members returns who is in a circle now, with its stamp of the same moment.
	Members(ctx context.Context, circle Circle) (Circle, []string, error)
	// SetFriend returns no changes if it was so already. It refuses to add a player whom nothing is known of.
	SetFriend(ctx context.Context, userID, friendID string, follows bool) ([]CircleChange, error)
	// EraseFriends takes a player out of every circle, and returns those that changed, their own too.
	EraseFriends(ctx context.Context, userID string) ([]Circle, error)
}

// CircleCopies keeps circles where they are quick to read. It may lose them, or go back in time.
type CircleCopies interface {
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
