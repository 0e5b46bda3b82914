package stages

import (
	"time"

	"ladder/backend"
	"ladder/backend/events"
	"ladder/backend/results"
)

// eventFeed reads the events of every game in one order.
func eventFeed(stores stores) *events.Feed {
	return &events.Feed{Log: stores.log, Index: stores.events, PortableGame: backend.QuizID}
}

// finalResults announces each round that has ended, and each period at the stages that keep periods.
func finalResults(e *env, stores stores, core core) {
	options := results.Options{
		Log: stores.log, Sorter: stores.sorter, Followers: core.followers, Intake: core.intake, Boards: core.boards, Clock: e.clock,
	}
	if e.has(backend.CanKeepHistory) {
		options.Archive = stores.archive
	}
	if e.has(backend.CanScreen) {
		options.Screening = stores.db
	}
	service := results.New(options)
	e.life.OnClose(service.Close)
	core.boards.UseResults(service)
	e.life.Every(3*time.Second, "announce final results", service.Sweep)
}
