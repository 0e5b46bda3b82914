package live

import (
	"fmt"
	"strings"
	"time"

	"ladder/backend"
	"ladder/backend/follower"
)

// A stream carries only the top of one board. A page that shows anything else asks for changes: it is then
// told whenever its game has changed in any way, and reads again what it shows.

// spreadPerWatcher lengthens the time over which pages spread those reads. Each waits for half of it on
// average, so an instance's pages together refresh at most 1000 times a second, however many there are and
// however fast the scores come.
const spreadPerWatcher = 2 * time.Millisecond

// gameState differs whenever any read of the game could give another answer.
type gameState struct {
	ranks follower.Version
	// The clock alone changes these two.
	status  backend.Phase
	periods string
}

func stateOf(game *backend.Game, ranks follower.Version, now time.Time) gameState {
	var periods strings.Builder
	for _, dimension := range game.Dimensions {
		periods.WriteString(game.Calendar.SpanAt(dimension, now).Period.Label())
	}
	return gameState{ranks, game.PhaseAt(now), periods.String()}
}

// changedMessage asks a page to read again, after a random wait of up to spread_ms.
func (h *Hub) changedMessage() *message {
	spread := spreadPerWatcher * time.Duration(h.options.Meters.Watchers.Load())
	return newMessage("", fmt.Appendf(nil, `{"type":"changed","spread_ms":%d}`, spread.Milliseconds()))
}

// sendChanged does nothing for a subscriber who has not asked for changes.
func (sub *subscriber) sendChanged(changed *message) {
	if sub.changes {
		sub.stream.ifCurrent(sub, func() { sub.stream.enqueue(changed) })
	}
}
