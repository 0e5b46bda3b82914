package backend

import "context"

// ErrBanned refuses a score that a banned player sends themselves.
var ErrBanned = Define(Forbidden, "banned",
	"this player is banned, and may not submit scores", "该玩家已被封禁，不能提交成绩").
	Plainly("this player has been banned, and cannot enter scores", "该玩家已被封禁，无法提交成绩")

// ErrWorkAccount refuses whatever would keep someone signed in after they have left the company.
var ErrWorkAccount = Define(Forbidden, "work_account",
	"that user has a work account, and signs in through their company", "该用户使用工作账号，请通过公司登录")

// User is a registered player, the same in every game.
type User struct {
	UserID string `json:"user_id"`
	Name   string `json:"name"`
	Region string `json:"region_id,omitempty"`
	// Incarnation tells the user from an erased one who had the same id, and whose tokens must not work.
	Incarnation string `json:"-"`
	// IsWorkAccount says that they have signed in through the company. That is then their only lasting way in.
	IsWorkAccount bool `json:"-"`
}

// UserEdit changes the fields of a user that it mentions.
type UserEdit struct {
	Name   *string `json:"name"`
	Region *string `json:"region_id"`
	// MakesWorkAccount is for company sign-in alone, and cannot be undone.
	MakesWorkAccount bool `json:"-"`
}

// Directory stores users and bans.
type Directory interface {
	// Lookup returns those of the users who are registered.
	Lookup(ctx context.Context, userIDs []string) (map[string]User, error)
	// Save makes an edit, to a user with the given incarnation if there is none yet.
	Save(ctx context.Context, userID, incarnation string, edit UserEdit) (User, error)
	// Remove reports whether there was such a user.
	Remove(ctx context.Context, userID string) (bool, error)
	// IsBanned reports whether an id is banned. It need not be registered.
	IsBanned(ctx context.Context, userID string) (bool, error)
	// SetBanned stores a ban or lifts it, and reports whether that changed anything.
	SetBanned(ctx context.Context, userID string, banned bool) (bool, error)
}
