package follower

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"ladder/backend"
)

// ErrReplaced is the cause of what fails on a tracker because another has taken its place.
var ErrReplaced = errors.New("the game's log has been replaced")

// With runs do on a game's tracker, and once more if that tracker turns out to be out of date.
func With[T any](ctx context.Context, s *Service, gameID string, do func(*Tracker) (T, error)) (result T, err error) {
	for range 2 {
		var t *Tracker
		t, err = s.tracker(ctx, gameID)
		if err != nil {
			break
		}
		result, err = do(t)
		if errors.Is(err, backend.ErrUnknownGame) {
			s.retire(t) // and try again, since another game may have taken its id
		} else if !errors.Is(err, ErrReplaced) {
			break
		}
	}
	return result, err
}

// PerTracker lets another package keep a value for each game. The value is dropped with its tracker, so
// nothing that it has learnt from one log is used for another.
type PerTracker[T any] struct {
	New    func(*Tracker) T
	values sync.Map
}

// For returns a tracker's value, and makes it if there is none yet.
func (p *PerTracker[T]) For(t *Tracker) T {
	value, found := p.values.Load(t)
	if !found {
		value, _ = p.values.LoadOrStore(t, p.New(t))
		context.AfterFunc(t.life, func() { p.values.Delete(t) })
	}
	return value.(T)
}

// Each visits the values of the trackers that are in use.
func (p *PerTracker[T]) Each(visit func(T)) {
	for _, value := range p.values.Range {
		visit(value.(T))
	}
}

func (s *Service) allTrackers() []*Tracker {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.Collect(maps.Values(s.trackers))
}

// trackersOf leaves out the games that are gone.
func (s *Service) trackersOf(gameIDs []string) []*Tracker {
	s.mu.RLock()
	defer s.mu.RUnlock()
	trackers := make([]*Tracker, 0, len(gameIDs))
	for _, gameID := range gameIDs {
		if t := s.trackers[gameID]; t != nil {
			trackers = append(trackers, t)
		}
	}
	return trackers
}

func (s *Service) trackerOf(key backend.GameKey) *Tracker {
	for _, t := range s.allTrackers() {
		if t.key == key {
			return t
		}
	}
	return nil
}

func (s *Service) tracker(ctx context.Context, gameID string) (*Tracker, error) {
	s.mu.RLock()
	t := s.trackers[gameID]
	s.mu.RUnlock()
	if t != nil {
		return t, nil
	}
	head, err := s.options.Log.Head(ctx, gameID)
	if err != nil {
		return nil, fmt.Errorf("find game %s: %w", gameID, err)
	}
	t, _ = s.start(head, nil)
	return t, nil
}

// start gives a game a new tracker in place of old, which is nil if it had none. If someone else has done
// so first, it returns theirs.
func (s *Service) start(head backend.Head, old *Tracker) (_ *Tracker, started bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if current := s.trackers[head.Game.ID]; current != nil && current != old {
		return current, false
	}
	t := newTracker(s, head)
	if old != nil && old.key == t.key {
		t.noteLostState(old)
	}
	s.trackers[t.id] = t
	s.moved.tell(t.id)
	return t, true
}

// retire forgets the tracker of a game that the log no longer has.
func (s *Service) retire(t *Tracker) {
	head := t.Head()
	s.mu.Lock()
	if s.trackers[t.id] == t {
		delete(s.trackers, t.id)
		s.retired.Add(head)
	}
	s.mu.Unlock()
	t.abandon()
	s.changed.tell(t.id)
}
