package follower

import (
	"context"

	"ladder/backend"
)

// Created hands over the heads of games that this instance has just created, so that they are followed without
// being read back.
func (s *Service) Created(ctx context.Context, heads []backend.Head) {
	for _, head := range heads {
		t, _ := s.start(head, nil)
		if t.key == head.Game.Key {
			t.wake()
		} else {
			s.Reload(ctx, head.Game.ID) // the tracker is still that of an earlier game with this id
		}
	}
}
