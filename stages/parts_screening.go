package stages

import "context"

func kafkaScreening(context.Context, *App) error { return nil }
