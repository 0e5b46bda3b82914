package stages

import "context"

func serverSentEvents(context.Context, *App) error { return nil }
