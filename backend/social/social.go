// Package social keeps players' friends, and ranks each player among them on demand. Nothing here is on
// the path of a submission: it is the reader of a cached board who finds out whether it still holds.
package social

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/follower"
	"ladder/backend/lib/batch"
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

// maxChanges is how many changes of friends are in the store at once. A crowd that follows one player
// waits on one lock, and must not take up the connections that scores need.
const maxChanges = 2

// Options wire a Service.
type Options struct {
	Followers *follower.Service
	Boards    *boards.Service
	Log       backend.Log
	Directory backend.Directory
	Store     Store
	Copies    Copies
	Presence  Presence
	Clock     backend.Clock
}

// Service keeps every player's friends, for all games.
type Service struct {
	options  Options
	changing *semaphore.Weighted
	visitors visitors
	cache    boardCache
	stats    stats
	degraded atomic.Bool
}

// New returns a service that is usable at once.
func New(options Options) *Service {
	s := &Service{
		options: options, changing: semaphore.NewWeighted(maxChanges),
		cache: boardCache{boards: map[boardKey]*board{}, tails: map[uint64]*tail{}},
	}
	s.visitors.queue = batch.NewQueue(maxWaitingNotes, s.markOnline)
	return s
}

// Close waits for the notes of presence that are under way.
func (s *Service) Close() error {
	s.visitors.queue.Wait()
	return nil
}

// tolerate passes over a failure of the copies or of presence, logging when they start and stop failing.
func (s *Service) tolerate(ctx context.Context, err error) {
	if ctx.Err() != nil {
		return
	}
	wasFailing := s.degraded.Swap(err != nil)
	if err != nil && !wasFailing {
		slog.Warn("the social Redis is failing; friends are read from PostgreSQL, and nobody shows as online", "error", err)
	} else if err == nil && wasFailing {
		slog.Info("the social Redis works again")
	}
}

// Add makes a player follow another. Repeating it changes nothing.
func (s *Service) Add(ctx context.Context, userID, friendID string) (Friend, error) {
	if userID == friendID {
		return Friend{}, ErrSelfFriend
	}
	if _, err := s.set(ctx, userID, friendID, true); err != nil {
		return Friend{}, err
	}
	_, followers, err := s.options.Store.Circles(ctx, userID)
	if err != nil {
		return Friend{}, fmt.Errorf("look up the followers: %w", err)
	}
	friends, err := s.describe(ctx, followers, []string{friendID}, 0)
	if err != nil {
		return Friend{}, err
	}
	return friends[0], nil
}

// Remove reports whether they were a friend.
func (s *Service) Remove(ctx context.Context, userID, friendID string) (bool, error) {
	return s.set(ctx, userID, friendID, false)
}

// set reports whether anything changed.
func (s *Service) set(ctx context.Context, userID, friendID string, follows bool) (bool, error) {
	if problem := cmp.Or(ranking.CheckUserID(userID), ranking.CheckUserID(friendID)); problem != nil {
		return false, problem
	}
	if err := s.changing.Acquire(ctx, 1); err != nil {
		return false, backend.ErrStorage.Because(err)
	}
	changes, err := s.options.Store.SetFriend(ctx, userID, friendID, follows)
	s.changing.Release(1)
	if err != nil || len(changes) == 0 {
		return false, err
	}
	s.tolerate(ctx, s.options.Copies.Change(ctx, changes))
	return true, nil
}

// Erase removes a player from everyone's friends and followers, and everyone from theirs.
func (s *Service) Erase(ctx context.Context, userID string) error {
	changed, err := s.options.Store.EraseFriends(ctx, userID)
	if err == nil && len(changed) > 0 {
		s.tolerate(ctx, s.options.Copies.Drop(ctx, changed))
	}
	return err
}

// List returns a player's friends in order of id.
func (s *Service) List(ctx context.Context, userID string) ([]Friend, error) {
	if problem := ranking.CheckUserID(userID); problem != nil {
		return nil, problem
	}
	friends, followers, err := s.options.Store.Circles(ctx, userID)
	if err != nil {
		return nil, fmt.Errorf("look up the friends: %w", err)
	}
	friendIDs, err := s.members(ctx, friends, nil)
	if err != nil {
		return nil, err
	}
	slices.Sort(friendIDs)
	return s.describe(ctx, followers, friendIDs, 0)
}

// members returns those of the candidates who are in a circle or, given nil, everyone who is. A copy
// that is missing or stale is made again from the store.
func (s *Service) members(ctx context.Context, circle Circle, candidates []string) ([]string, error) {
	if circle.Stamp == "" {
		return nil, nil
	}
	members, found, copyErr := s.options.Copies.Select(ctx, circle, candidates)
	if found {
		return members, nil
	}
	circle, members, err := s.options.Store.Members(ctx, circle)
	if err != nil {
		return nil, fmt.Errorf("read a circle: %w", err)
	}
	if copyErr == nil {
		copyErr = s.options.Copies.Keep(ctx, circle, members)
	}
	s.tolerate(ctx, copyErr)
	if candidates != nil {
		wanted := setOf(candidates)
		members = slices.DeleteFunc(members, func(userID string) bool { return !wanted[userID] })
	}
	return members, nil
}

// describe says of each player whether they follow back and, if so, whether they are online. It looks up
// the names of all but the first few.
func (s *Service) describe(ctx context.Context, followers Circle, userIDs []string, alreadyNamed int) ([]Friend, error) {
	friends := make([]Friend, len(userIDs))
	if len(userIDs) == 0 {
		return friends, nil
	}
	mutual, err := s.members(ctx, followers, userIDs)
	if err != nil {
		return nil, err
	}
	var users map[string]backend.User
	if alreadyNamed < len(userIDs) {
		users, err = s.options.Directory.Lookup(ctx, userIDs[alreadyNamed:])
		if err != nil {
			return nil, fmt.Errorf("look up the friends' names: %w", err)
		}
	}
	online := s.online(ctx, mutual)
	for i, userID := range userIDs {
		isOnline, followsBack := online[userID]
		friends[i] = Friend{UserID: userID, Name: cmp.Or(users[userID].Name, userID), Mutual: followsBack}
		if followsBack {
			friends[i].Online = &isOnline
		}
	}
	return friends, nil
}

func setOf(userIDs []string) map[string]bool {
	set := make(map[string]bool, len(userIDs))
	for _, userID := range userIDs {
		set[userID] = true
	}
	return set
}
