package scores

import (
	"context"
	"errors"
	"maps"
	"slices"

	"ladder/backend"
)

// A lane belongs to one game in one epoch of its log. When the game is registered again, or the log may
// have gone back, a new lane takes its place, so nothing that was learnt from the old log is used again.

// errReplaced is the cause of what fails on a lane because another has taken its place.
var errReplaced = errors.New("the game's log has been replaced")

func (s *Service) allLanes() []*lane {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.Collect(maps.Values(s.lanes))
}

func (s *Service) lane(ctx context.Context, gameID string) (*lane, error) {
	s.mu.RLock()
	l := s.lanes[gameID]
	s.mu.RUnlock()
	if l != nil {
		return l, nil
	}
	head, err := s.Log.Head(ctx, gameID)
	if err != nil {
		return nil, err
	}
	l, _ = s.startLane(head, nil)
	return l, nil
}

// startLane gives a game a new lane in place of old, which is nil if it had none. If someone else has done
// so first, it returns theirs.
func (s *Service) startLane(head backend.Head, old *lane) (_ *lane, started bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if current := s.lanes[head.Game.ID]; current != nil && current != old {
		return current, false
	}
	l := newLane(s, head)
	if old != nil && old.key == l.key {
		l.inherit(old)
	}
	s.lanes[l.id] = l
	return l, true
}

// replace starts afresh at a head that does not continue a lane's own. It returns the error for whatever
// was under way there.
func (s *Service) replace(ctx context.Context, old *lane, head backend.Head) error {
	if l, started := s.startLane(head, old); started {
		old.abandon()
		l.wake()
		s.Changed(l.id)
		if known := old.now().head; l.key == old.key && s.hasLost(ctx, known, head) {
			s.reportRollback(known, head.Seq)
		}
	}
	return backend.ErrCatchingUp.Because(errReplaced)
}

// retire forgets the lane of a game that the log no longer has.
func (s *Service) retire(l *lane) {
	head := l.now().head
	s.mu.Lock()
	if s.lanes[l.id] == l {
		delete(s.lanes, l.id)
		s.retired.Add(head)
	}
	s.mu.Unlock()
	l.abandon()
	s.Changed(l.id)
}

// onLane runs do on a game's lane, and once more if that lane turns out to be out of date.
func onLane[T any](ctx context.Context, s *Service, gameID string, do func(*lane) (T, error)) (result T, err error) {
	for range 2 {
		var l *lane
		l, err = s.lane(ctx, gameID)
		if err != nil {
			break
		}
		result, err = do(l)
		if errors.Is(err, backend.ErrUnknownGame) {
			s.retire(l) // though another game may have taken its id
		} else if !errors.Is(err, errReplaced) {
			break
		}
	}
	return result, err
}

// readHeads brings the set of lanes, and their heads, up to date with the log.
func (s *Service) readHeads(ctx context.Context) error {
	type known struct {
		lane *lane
		head backend.Head
	}
	lanes := s.allLanes()
	unseen := make(map[string]known, len(lanes))
	for _, l := range lanes {
		unseen[l.id] = known{l, l.now().head}
	}
	heads, err := s.Log.Heads(ctx)
	if err != nil {
		return err
	}
	for _, head := range heads {
		before, seen := unseen[head.Game.ID]
		delete(unseen, head.Game.ID)
		switch {
		case !seen:
			s.startLane(head, nil)
		case head.Continues(before.head):
			before.lane.learn(head, nil)
		default:
			_ = s.replace(ctx, before.lane, head) // nothing was under way
		}
	}
	for _, gone := range unseen {
		s.retire(gone.lane)
	}
	return nil
}
