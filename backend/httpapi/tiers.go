package httpapi

import (
	"cmp"
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"ladder/backend/boards"
)

func (a *api) tierRoutes() []Route {
	return []Route{
		public(http.MethodGet, "/api/games/:game/leaderboard/tiers", a.tiers).taking("dimension", "date", "region"),
		public(http.MethodGet, "/api/games/:game/leaderboard/tier/:tier", a.tierTable).taking("dimension", "date", "region", "top", "offset"),
	}
}

func (a *api) tiers(c echo.Context) error {
	return a.sharedView(c, func(ctx context.Context, view boards.View, _ *query) (any, error) {
		return a.can.Boards.Tiers(ctx, view)
	})
}

// tierTable serves any combination of period, region and tier.
func (a *api) tierTable(c echo.Context) error {
	tier := cmp.Or(pathParam(c, "tier"), c.QueryParam("tier"))
	if tier == "" {
		return a.table(c)
	}
	return a.sharedView(c, func(ctx context.Context, view boards.View, q *query) (any, error) {
		page := q.page()
		if q.err != nil {
			return nil, q.err
		}
		return a.can.Boards.TierTable(ctx, view, tier, page)
	})
}
