package follower

import (
	"context"
	"errors"
	"fmt"
	"time"

	"ladder/backend"
)

// maxWakes bounds the games that one survey wakes. At a start all are behind, and thousands of passes at once would
// time out on each other, and again at every survey. A game that is read does not wait for its turn.
const maxWakes = 250

// WatchableLog is a Log of many games, which can tell which of their heads have moved.
type WatchableLog interface {
	WatchHeads() backend.HeadWatch
}

// Survey finds out how far each game's log has got, and wakes the followers that are behind. It asks the
// log itself, as the hints between instances travel through the Redis that may be the trouble. Only one
// survey may run at a time.
func (s *Service) Survey(ctx context.Context) error {
	unsettled := s.unsettled.take()
	for _, t := range unsettled {
		t.makeDue(t.snapshot().surveyed)
	}
	err := s.readChanges(ctx, unsettled)
	if err == nil {
		s.surveyedAt.Store(new(time.Now()))
	}
	for _, t := range unsettled {
		if err != nil || t.isUnsettled() {
			s.unsettled.add(t.id)
		}
	}
	wakes := 0
	for _, t := range s.unsettled.peek() { // which come in a new order each time
		if behind := t.noteSurvey(); behind && wakes < maxWakes {
			t.wake()
			wakes++
		}
		if t.LostState() != nil {
			s.stateLost.tell(t)
		}
	}
	return err
}

// isUnsettled reports whether the next survey has work here, even if the head stays where it is.
func (t *Tracker) isUnsettled() bool {
	return t.snapshot().isBehind() || t.LostState() != nil
}

func (s trackerState) isBehind() bool { return s.ranked < s.head.Seq }

// readChanges is readHeads for just the games that have changed, and for those that are unsettled.
func (s *Service) readChanges(ctx context.Context, unsettled []*Tracker) error {
	log, isWatchable := s.options.Log.(WatchableLog)
	if !isWatchable {
		return s.readHeads(ctx)
	}
	if s.watch == nil {
		s.watch = log.WatchHeads()
	}
	known := sightingsOf(unsettled)
	keys := make([]backend.GameKey, len(unsettled))
	for i, t := range unsettled {
		keys[i] = t.key
	}
	changes, err := s.watch.Next(ctx, keys)
	if err != nil {
		return fmt.Errorf("read the heads that have moved: %w", err)
	}
	if changes.All {
		err = s.readHeads(ctx)
	} else {
		err = s.takeIn(ctx, known, changes.Heads)
	}
	if err != nil {
		s.watch = nil // it would not tell of the same changes again
	}
	return err
}

// readHeads brings the set of trackers, and their heads, up to date with the log.
func (s *Service) readHeads(ctx context.Context) error {
	known := sightingsOf(s.allTrackers())
	heads, err := s.options.Log.Heads(ctx)
	if err != nil {
		return fmt.Errorf("read the heads of the log: %w", err)
	}
	return s.takeIn(ctx, known, heads)
}

// sighting is a tracker with its head from before the log was asked, as Head.Continues demands.
type sighting struct {
	tracker *Tracker
	head    backend.Head
}

func sightingsOf(trackers []*Tracker) map[string]sighting {
	byID := make(map[string]sighting, len(trackers))
	for _, t := range trackers {
		byID[t.id] = sighting{t, t.Head()}
	}
	return byID
}

// takeIn gives some heads to their trackers. The log was asked about all the known games, so any without a head is gone.
func (s *Service) takeIn(ctx context.Context, known map[string]sighting, heads []backend.Head) error {
	for _, head := range heads {
		before, isKnown := known[head.Game.ID]
		delete(known, head.Game.ID)
		switch {
		case !isKnown:
			if err := s.takeInOther(ctx, head); err != nil {
				return err
			}
		case head.Continues(before.head):
			before.tracker.learn(head, nil)
		default:
			_ = before.tracker.Replace(ctx, head) // no request is waiting for this error
		}
	}
	for _, gone := range known {
		s.retire(gone.tracker)
	}
	return nil
}

// takeInOther is for a game that is new, or was idle. A head that is behind its tracker's may only have been
// overtaken by an append, so the log is then asked again.
func (s *Service) takeInOther(ctx context.Context, head backend.Head) error {
	t, _ := s.start(head, nil)
	if head.Continues(t.Head()) {
		t.learn(head, nil)
		return nil
	}
	_, err := t.Refresh(ctx)
	if errors.Is(err, ErrReplaced) || errors.Is(err, backend.ErrUnknownGame) { // the next survey finds that it is gone
		return nil
	}
	return err
}
