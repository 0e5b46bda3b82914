package follower

import (
	"context"

	"ladder/backend"
)

// Created hands over games that this instance has just created, each as its head and its first record, so that
// they are ranked without being read back.
func (s *Service) Created(ctx context.Context, heads []backend.Head, firsts []backend.Record) {
	for i, head := range heads {
		t, _ := s.start(head, nil)
		if t.key == head.Game.Key {
			t.Appended(head, firsts[i:i+1])
		} else {
			s.Reload(ctx, head.Game.ID) // the tracker is still that of an earlier game with this id
		}
	}
}
