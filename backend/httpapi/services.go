package httpapi

import (
	"context"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/boards"
	"ladder/backend/events"
	"ladder/backend/follower"
	"ladder/backend/games"
	"ladder/backend/intake"
	"ladder/backend/limits"
	"ladder/backend/live"
	"ladder/backend/metrics"
	"ladder/backend/organiser"
	"ladder/backend/recovery"
	"ladder/backend/screening"
	"ladder/backend/shards"
	"ladder/backend/signin"
	"ladder/backend/social"
	"ladder/backend/trail"
	"ladder/backend/users"
	"ladder/backend/webhooks"
)

// Services is what a running stage can do. The fields of a capability that is not among Names are
// nil: its routes answer later_stage, and the pages do not load its modules.
type Services struct {
	Names []backend.Capability

	Auth      auth.Authenticator
	Keys      *auth.Keys
	SignIn    *signin.Service
	Followers *follower.Service
	Intake    *intake.Service
	Boards    *boards.Service
	Organiser *organiser.Service
	Events    *events.Feed
	Webhooks  *webhooks.Service
	Trail     *trail.Service
	Limits    *limits.Service // nil while they are lifted
	// Internals describes the stage's stores, for someone who is learning how they work.
	Internals func(context.Context) any

	Live    *live.Hub
	Metrics *metrics.Service

	Registry *games.Registry
	Users    *users.Service
	Recovery *recovery.Service

	Shards  *shards.Mover
	Friends *social.Service
	Review  *screening.Service
}
