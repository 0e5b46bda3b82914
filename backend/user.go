package backend

import "context"

// User is a registered player, the same in every game.
type User struct {
	UserID string `json:"user_id"`
	Name   string `json:"name"`
	Region string `json:"region_id,omitempty"`
	// Incarnation tells the user from an erased one who had the same id, and whose tokens must not work.
	Incarnation string `json:"-"`
}

// UserEdit changes the fields of a user that it mentions.
type UserEdit struct {
	Name   *string `json:"name"`
	Region *string `json:"region_id"`
}

// Directory stores users.
type Directory interface {
	// Lookup returns those of the users who are registered.
	Lookup(ctx context.Context, userIDs []string) (map[string]User, error)
	// Save makes an edit, to a user with the given incarnation if there is none yet.
	Save(ctx context.Context, userID, incarnation string, edit UserEdit) (User, error)
	// Remove reports whether there was such a user.
	Remove(ctx context.Context, userID string) (bool, error)
}
