// Package social keeps players' friends, and ranks each player among them on demand. Nothing here is on
// the path of a submission: it is the reader of a cached board who finds out whether it still holds.
package social

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/follower"
	"ladder/backend/ranking"
)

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

// Service implements backend.Friends.
type Service struct {
	Options
	changing *semaphore.Weighted
	visitors *visitors
	boards   boardCache
	stats    stats
	degraded atomic.Bool
}

// New returns a service that is usable at once.
func New(options Options) *Service {
	s := &Service{Options: options, changing: semaphore.NewWeighted(maxChanges)}
	s.boards.boards, s.boards.tails = map[boardKey]*board{}, map[uint64]*tail{}
	s.visitors = newVisitors(s)
	return s
}

// Close waits for the notes of presence that are under way.
func (s *Service) Close() error {
	s.visitors.queue.Wait()
	return nil
}

// tolerate passes over a failure of the copies or of presence, logging when they start and stop failing.
func (s *Service) tolerate(ctx context.Context, err error) {
	if ctx.Err() != nil || s.degraded.Swap(err != nil) == (err != nil) {
		return
	}
	if err != nil {
		slog.Warn("the social Redis is failing; friends are read from PostgreSQL, and nobody shows as online", "error", err)
	} else {
		slog.Info("the social Redis works again")
	}
}

// Add implements backend.Friends.
func (s *Service) Add(ctx context.Context, userID, friendID string) (Friend, error) {
	if userID == friendID {
		return Friend{}, ErrSelfFriend
	}
	if _, err := s.set(ctx, userID, friendID, true); err != nil {
		return Friend{}, err
	}
	_, followers, err := s.Store.Circles(ctx, userID)
	if err != nil {
		return Friend{}, err
	}
	friends, err := s.describe(ctx, followers, []string{friendID}, 0)
	if err != nil {
		return Friend{}, err
	}
	return friends[0], nil
}

// Remove implements backend.Friends.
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
	changes, err := s.Store.SetFriend(ctx, userID, friendID, follows)
	s.changing.Release(1)
	if err != nil || len(changes) == 0 {
		return false, err
	}
	s.tolerate(ctx, s.Copies.Change(ctx, changes))
	return true, nil
}

// Erase removes a player from everyone's friends and followers, and everyone from theirs.
func (s *Service) Erase(ctx context.Context, userID string) error {
	changed, err := s.Store.EraseFriends(ctx, userID)
	if err == nil && len(changed) > 0 {
		s.tolerate(ctx, s.Copies.Drop(ctx, changed))
	}
	return err
}

// List implements backend.Friends.
func (s *Service) List(ctx context.Context, userID string) ([]Friend, error) {
	if problem := ranking.CheckUserID(userID); problem != nil {
		return nil, problem
	}
	friends, followers, err := s.Store.Circles(ctx, userID)
	if err != nil {
		return nil, err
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
	members, found, copyErr := s.Copies.Select(ctx, circle, candidates)
	if found {
		return members, nil
	}
	circle, members, err := s.Store.Members(ctx, circle)
	if err != nil {
		return nil, err
	}
	if copyErr == nil {
		copyErr = s.Copies.Keep(ctx, circle, members)
	}
	s.tolerate(ctx, copyErr)
	if wanted := setOf(candidates); candidates != nil {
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
		if users, err = s.Directory.Lookup(ctx, userIDs[alreadyNamed:]); err != nil {
			return nil, err
		}
	}
	online := s.online(ctx, mutual)
	for i, userID := range userIDs {
		friends[i] = Friend{UserID: userID, Name: cmp.Or(users[userID].Name, userID)}
		if isOnline, followsBack := online[userID]; followsBack {
			friends[i].Mutual, friends[i].Online = true, &isOnline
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
