package httpapi

func (a *api) quizStreamRoutes() []Route { return nil }

func (a *api) gameStreamRoutes() []Route { return nil }

func (a *api) fanOutRoutes() []Route { return nil }
