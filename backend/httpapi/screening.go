package httpapi

func (a *api) screeningRoutes() []Route { return nil }
