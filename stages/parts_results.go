package stages

import (
	"ladder/backend"
	"ladder/backend/events"
)

// eventFeed reads the events of every game in one order.
func eventFeed(stores stores) *events.Feed {
	return &events.Feed{Log: stores.log, Index: stores.events, PortableGame: backend.QuizID}
}
