package httpapi

import (
	"net/http"

	"ladder/backend"
	"ladder/backend/webhooks"
)

// webhookID replaces an id that no webhook can have, so that odd bytes never reach a store.
func (r *request) webhookID() string {
	if id := r.param("id"); backend.IsID(id) {
		return id
	}
	return "-unknown webhook-"
}

func (a *api) addWebhook(r *request) (any, error) {
	var settings webhooks.Settings
	if err := r.bind(batchBody, &settings); err != nil {
		return nil, err
	}
	r.status = http.StatusCreated
	return a.services.Webhooks.Create(r.ctx, settings)
}

func (a *api) webhooks(r *request) (any, error) {
	summaries, err := a.services.Webhooks.List(r.ctx)
	return list("webhooks", summaries), err
}

func (a *api) deleteWebhook(r *request) (any, error) {
	err := a.services.Webhooks.Delete(r.ctx, r.webhookID())
	return map[string]any{"id": r.webhookID(), "deleted": true}, err
}

func (a *api) deliveries(r *request) (any, error) {
	reports, err := a.services.Webhooks.Deliveries(r.ctx, r.webhookID(), webhooks.Status(r.query.Get("status")))
	rest := reports[min(r.query.page.Offset, len(reports)):]
	page := append([]webhooks.Report{}, rest[:min(r.query.page.Size, len(rest))]...)
	return map[string]any{"deliveries": page, "total": len(reports)}, err
}

func (a *api) testWebhook(r *request) (any, error) {
	r.status = http.StatusAccepted
	return a.services.Webhooks.SendTest(r.ctx, r.webhookID())
}

func (a *api) resendDelivery(r *request) (any, error) {
	r.status = http.StatusAccepted
	return a.services.Webhooks.Resend(r.ctx, r.webhookID(), r.param("event"))
}

func (a *api) retryWebhook(r *request) (any, error) {
	r.status = http.StatusAccepted
	return a.services.Webhooks.Retry(r.ctx, r.webhookID())
}
