package httpapi

func (a *api) friendRoutes() []Route { return nil }
