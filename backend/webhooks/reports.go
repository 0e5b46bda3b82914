package webhooks

import (
	"net/url"
	"slices"
	"time"

	"ladder/backend"
)

// Summary is a webhook as an admin sees it, without its secret and without the credentials and query of its URL.
type Summary struct {
	ID string `json:"id"`
	Settings
	CreatedAt time.Time `json:"created_at"`
	Pending   int       `json:"pending"`
	Failing   int       `json:"failing"` // those of the pending whose last attempt failed
}

// Status says where a delivery stands.
type Status string

// The statuses.
const (
	Pending   Status = "pending"
	Delivered Status = "delivered"
	Failed    Status = "failed" // it is not tried again unless an admin asks
)

var statuses = []Status{Pending, Delivered, Failed}

// Report is a delivery as an admin sees it.
type Report struct {
	EventID       string            `json:"id"`
	Type          backend.EventType `json:"type"`
	GameID        string            `json:"game_id,omitempty"`
	Status        Status            `json:"status"`
	QueuedAt      time.Time         `json:"queued_at"`
	Attempts      int               `json:"attempts"`
	LastAttemptAt time.Time         `json:"last_attempt_at,omitzero"`
	HTTPStatus    int               `json:"http_status,omitempty"`
	Failure       Failure           `json:"failure,omitempty"`
	NextAttemptAt time.Time         `json:"next_attempt_at,omitzero"`
}

func (w *Webhook) summary() Summary {
	summary := Summary{ID: w.ID, CreatedAt: w.CreatedAt.Time(), Pending: len(w.Pending)}
	summary.Types = append([]backend.EventType{}, w.Types...)
	summary.Games = append([]string{}, w.Games...)
	if full, err := url.Parse(w.URL); err == nil {
		summary.URL = full.Scheme + "://" + full.Host + full.EscapedPath()
	}
	for _, delivery := range w.Pending {
		if delivery.Last.Failure != "" {
			summary.Failing++
		}
	}
	return summary
}

// reports lists the deliveries, newest first.
func (w *Webhook) reports() []Report {
	var reports []Report
	for _, delivery := range w.Finished {
		if delivery.Last.Failure == "" {
			reports = append(reports, delivery.report(Delivered))
		} else {
			reports = append(reports, delivery.report(Failed))
		}
	}
	for _, delivery := range w.Pending {
		reports = append(reports, delivery.pendingReport())
	}
	slices.SortStableFunc(reports, func(a, b Report) int { return a.QueuedAt.Compare(b.QueuedAt) })
	slices.Reverse(reports)
	return reports
}

func (d *Delivery) pendingReport() Report {
	report := d.report(Pending)
	report.NextAttemptAt = max(d.DueAt, now()).Time()
	return report
}

func (d *Delivery) report(status Status) Report {
	report := Report{
		EventID: d.EventID, Type: d.Type, GameID: d.GameID, Status: status, QueuedAt: d.QueuedAt.Time(),
		Attempts: d.Attempts, HTTPStatus: d.Last.HTTPStatus, Failure: d.Last.Failure,
	}
	if d.Attempts > 0 {
		report.LastAttemptAt = d.Last.At.Time()
	}
	return report
}
