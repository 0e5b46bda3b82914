package social

import (
	"context"
	"sync"
	"time"

	"ladder/backend/auth"
	"ladder/backend/lib/batch"
)

const (
	// onlineFor is how long a player counts as online after they were noted.
	onlineFor = time.Minute
	// noteEvery is how often a player who keeps making requests is noted again.
	noteEvery = 15 * time.Second
	// maxWaitingNotes bounds what a slow Redis can hold up. Whoever is left out is noted at their next request.
	maxWaitingNotes = 10_000
)

// visitors notes who makes requests, without making any of them wait.
type visitors struct {
	queue *batch.Queue[string]

	mu    sync.Mutex
	since time.Time
	noted map[string]bool // since then
}

func (s *Service) markOnline(userIDs []string) {
	ctx := context.Background()
	s.tolerate(ctx, s.options.Presence.Touch(ctx, userIDs, s.options.Clock().Add(onlineFor), onlineFor))
}

func (v *visitors) note(userID string, now time.Time) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if now.Sub(v.since).Abs() >= noteEvery {
		v.since = now
		v.noted = map[string]bool{}
	}
	if !v.noted[userID] {
		v.noted[userID] = v.queue.Add(userID)
	}
}

// Watch returns an authenticator that counts each player whom it identifies as online.
func (s *Service) Watch(auth auth.Authenticator) auth.Authenticator { return watcher{s, auth} }

type watcher struct {
	service *Service
	auth    auth.Authenticator
}

func (w watcher) Identify(ctx context.Context, credential string) (auth.Caller, error) {
	caller, err := w.auth.Identify(ctx, credential)
	if err == nil && caller.Role == auth.RolePlayer {
		w.service.visitors.note(caller.UserID, w.service.options.Clock())
	}
	return caller, err
}

// online has an entry for each of the players. While Redis fails, nobody is online.
func (s *Service) online(ctx context.Context, userIDs []string) map[string]bool {
	if len(userIDs) == 0 {
		return nil
	}
	present, err := s.options.Presence.Online(ctx, userIDs, s.options.Clock())
	s.tolerate(ctx, err)
	online := make(map[string]bool, len(userIDs))
	for i, userID := range userIDs {
		online[userID] = err == nil && present[i]
	}
	return online
}
