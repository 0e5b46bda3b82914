package httpapi

import (
	"encoding/json"

	"github.com/labstack/echo/v4"

	"ladder/backend/shards"
)

func (a *api) shards(r *request) (any, error) {
	return a.services.Shards.List(r.ctx)
}

func (a *api) addShard(r *request) (any, error) {
	var body struct {
		URL    string `json:"url"`
		DryRun bool   `json:"dry_run"`
	}
	if err := r.bind(smallBody, &body); err != nil {
		return nil, err
	}
	return a.services.Shards.Add(r.ctx, body.URL, body.DryRun)
}

// rearrange replies with a line of JSON for each event, as it happens. Once a line has been sent the status
// cannot change, so a later failure is sent as the last line.
func (a *api) rearrange(r *request) (any, error) {
	var body shards.Rearrangement
	if err := r.bind(smallBody, &body); err != nil {
		return nil, err
	}
	response := r.echo.Response()
	send := func(line any) {
		response.Header().Set(echo.HeaderContentType, "application/x-ndjson")
		response.Header().Set("X-Accel-Buffering", "no")
		_ = json.NewEncoder(response).Encode(line) // a caller who has left cancels the request
		response.Flush()
	}
	err := a.services.Shards.Rearrange(r.ctx, body, func(event shards.MoveEvent) { send(event) })
	if err != nil && response.Committed {
		r.isCutShort = true
		known, _ := classify(err)
		send(map[string]any{"type": "error", "error": bodyOf(known, r.language())})
		return nil, nil
	}
	return nil, err
}
