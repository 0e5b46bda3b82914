package live

import (
	"errors"

	"ladder/backend"
)

// A stream outlasts the request that let it in. So a private game's subscribers are asked for their permits
// again, before anything more is sent, whenever the game or the credentials may have changed.

// permitState is what a permit depends on.
type permitState struct {
	revision    int64 // of the game
	credentials int64 // see Hub.credentials
}

// CredentialsChanged has the permits of private games checked again. It does not block.
func (h *Hub) CredentialsChanged() {
	h.credentials.Add(1)
	h.mu.RLock()
	defer h.mu.RUnlock()
	for _, game := range h.games {
		for _, t := range game.topics {
			signal(t.changed)
		}
	}
}

// checkPermits ends the streams that may no longer read the topic's game.
func (t *topic) checkPermits(subscribers []*subscriber) error {
	game, err := t.hub.options.Games.Game(t.life, t.key.gameID)
	if err != nil || game.Visibility != backend.Private {
		return err
	}
	state := permitState{game.Revision, t.hub.credentials.Load()}
	for _, sub := range subscribers {
		if sub.permit == nil || sub.permitted == state {
			continue
		}
		err := sub.permit(t.life)
		problem, known := errors.AsType[*backend.Error](err)
		switch {
		case err == nil:
			sub.permitted = state
		case known && problem.Kind != backend.Unavailable:
			sub.stream.end(sub, problem)
		default:
			return err
		}
	}
	return nil
}
