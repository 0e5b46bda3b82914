package stages

import "context"

func friendsBoards(context.Context, *App) error { return nil }
