package social

import (
	"context"
	"slices"
)

// Friendships is what the store holds of one player.
type Friendships struct {
	Following []string `json:"following"`
	Followers []string `json:"followers"`
	// OtherFollowers counts those who are left out of Followers.
	OtherFollowers int `json:"other_followers"`
}

// FriendshipsOf needs no Service, since friendships are still held at a stage that does not show them. Whom a player
// follows is that player's own business. So unless allFollowers is set, it names only the followers who are
// followed back, as a list of friends does.
func FriendshipsOf(ctx context.Context, store Store, userID string, allFollowers bool) (Friendships, error) {
	_, following, err := store.Members(ctx, Circle{UserID: userID, Side: FriendsOf})
	if err != nil {
		return Friendships{}, err
	}
	_, followers, err := store.Members(ctx, Circle{UserID: userID, Side: FollowersOf})
	if err != nil {
		return Friendships{}, err
	}
	slices.Sort(following)
	slices.Sort(followers)
	found := Friendships{Following: append([]string{}, following...), Followers: []string{}}
	isFollowed := setOf(following)
	for _, follower := range followers {
		if allFollowers || isFollowed[follower] {
			found.Followers = append(found.Followers, follower)
		} else {
			found.OtherFollowers++
		}
	}
	return found, nil
}
