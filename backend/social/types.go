package social

import (
	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/ranking"
)

// MaxFriends is how many players one may follow.
const MaxFriends = 5000

// Refusals of a change of friends.
var (
	ErrSelfFriend = backend.Define(backend.Invalid, "self_friend",
		"players cannot add themselves as a friend", "不能添加自己为好友")
	ErrTooManyFriends = backend.Define(backend.Conflict, "too_many_friends",
		"a player may have at most %d friends; remove one first", "好友最多 %d 位，请先删除一位")
)

// Friend is someone whom a player follows.
type Friend struct {
	UserID string `json:"user_id"`
	Name   string `json:"name"`
	Mutual bool   `json:"mutual"`
	Online *bool  `json:"online,omitempty"` // only if they follow back
}

// Row is one line of a friends' board.
type Row struct {
	ranking.Row
	Mutual bool  `json:"mutual"`
	Online *bool `json:"online,omitempty"`
}

// Table is part of the board of a player and their friends.
type Table struct {
	Entries       []Row        `json:"entries"`
	Total         int          `json:"total"`
	Unranked      []Friend     `json:"unranked"`
	UnrankedTotal int          `json:"unranked_total"`
	Me            *ranking.Row `json:"me"`
	Frozen        bool         `json:"frozen"`
	boards.PeriodInfo
}
