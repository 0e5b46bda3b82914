package stages

import (
	"ladder/backend/events"
	"ladder/backend/webhooks"
)

// sendWebhooks posts the feed's events to the URLs that an admin has set.
func sendWebhooks(e *env, stores stores, feed *events.Feed) *webhooks.Service {
	service := &webhooks.Service{Store: stores.webhooks, Feed: feed, Paced: e.life.Paced}
	e.life.Go(service.Run)
	return service
}
