package stages

import "ladder/backend"

// HasPeers reports whether other instances may be serving the same boards, and can take this one's work.
func (app *App) HasPeers() bool { return app.plan.has(backend.CanFanOut) }
