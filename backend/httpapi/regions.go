package httpapi

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"ladder/backend/boards"
	"ladder/backend/ranking"
)

func (a *api) regionRoutes() []Route {
	return []Route{
		public(http.MethodGet, "/api/regions", a.regions),
		public(http.MethodGet, "/api/regions/map", a.regionMap),
		public(http.MethodGet, "/api/games/:game/leaderboard/region/:region", a.table).taking("dimension", "date", "top", "offset"),
		public(http.MethodGet, "/api/games/:game/leaderboard/composite", a.tierTable).
			taking("dimension", "date", "region", "tier", "top", "offset"),
		public(http.MethodGet, "/api/games/:game/leaderboard/regions", a.regionLeaders).taking("dimension", "date"),
		admin(http.MethodGet, "/api/admin/regions/use", a.regionUse),
	}
}

func (a *api) regions(c echo.Context) error {
	return reply(c, http.StatusOK, struct {
		ranking.Regions
		OwnMap bool `json:"own_map"`
	}{a.Regions, a.RegionMap != nil})
}

func (a *api) regionMap(c echo.Context) error {
	if a.RegionMap == nil {
		return errNoRoute
	}
	return replyEncoded(c, http.StatusOK, a.RegionMap)
}

func (a *api) regionLeaders(c echo.Context) error {
	return a.sharedView(c, func(ctx context.Context, view boards.View, _ *query) (any, error) {
		return a.can.Boards.Leaders(ctx, view)
	})
}

func (a *api) regionUse(c echo.Context) error {
	return list[boards.RegionUse](c, "boards")(a.can.Boards.RegionUse(), nil)
}
