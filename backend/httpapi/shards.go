package httpapi

import (
	"encoding/json"
	"net/http"

	"github.com/labstack/echo/v4"

	"ladder/backend/shards"
)

func (a *api) shardRoutes() []Route {
	return []Route{
		admin(http.MethodGet, "/api/admin/shards", a.shards),
		admin(http.MethodPost, "/api/admin/shards", a.addShard),
		admin(http.MethodPost, "/api/admin/shards/moves", a.rearrange),
	}
}

func (a *api) shards(c echo.Context) error {
	return answer[shards.Report](c)(a.can.Shards.List(c.Request().Context()))
}

func (a *api) addShard(c echo.Context) error {
	var body struct {
		URL    string `json:"url"`
		DryRun bool   `json:"dry_run"`
	}
	if err := bind(c, smallBody, &body); err != nil {
		return err
	}
	return answer[shards.Shard](c)(a.can.Shards.Add(c.Request().Context(), body.URL, body.DryRun))
}

// rearrange replies with a line of JSON for each event, as it happens. A failure after the first is the last line.
func (a *api) rearrange(c echo.Context) error {
	var request shards.Rearrangement
	if err := bind(c, smallBody, &request); err != nil {
		return err
	}
	response := c.Response()
	send := func(line any) {
		response.Header().Set(echo.HeaderContentType, "application/x-ndjson")
		response.Header().Set("X-Accel-Buffering", "no")
		_ = json.NewEncoder(response).Encode(line) // a caller who has left cancels the request
		response.Flush()
	}
	err := a.can.Shards.Rearrange(c.Request().Context(), request, func(event shards.MoveEvent) { send(event) })
	if err == nil || !response.Committed {
		return err
	}
	known, _ := classify(err)
	send(map[string]any{"type": "error", "error": bodyOf(known, languageOf(c))})
	return nil
}
