// Package stages is the one place that wires Ladder's parts together. Each stage, in v1.go to v6.go, is a
// short plan: the one before it, with parts swapped or added. A part is a function that takes what it
// needs and returns what it makes, and wire.go calls those of a plan in order.
package stages

import (
	"context"
	"slices"

	"ladder/backend"
	"ladder/backend/games"
	"ladder/backend/live"
	"ladder/backend/metrics"
	"ladder/backend/organiser"
	"ladder/backend/screening"
	"ladder/backend/shards"
	"ladder/backend/social"
	"ladder/backend/users"
	"ladder/configs"
)

// plan names a stage's parts. Those that the stage lacks are nil.
type plan struct {
	offline bool // the page keeps the scores, and the server has no parts

	log   func(context.Context, *env) (stores, error)        // where the scores are kept
	ranks func(context.Context, *env, stores) (ranks, error) // where they are kept in order
	queue func(*env, stores) (screening.Queue, error)        // where they wait for a verdict
	core  func(context.Context, *env, stores, ranks, screening.Queue) (core, error)

	organiser func(*env, stores, core) *organiser.Service
	results   func(*env, stores, core)
	push      func(*env, core) *live.Hub
	metrics   func(*env, core, *live.Hub) *metrics.Service
	audit     func(*env, stores, ranks, core)
	games     func(*env, stores, core) *games.Registry
	history   func(*env, stores)
	users     func(*env, stores, core, *social.Service) *users.Service
	fanOut    func(context.Context, *env, ranks, core)
	shards    func(context.Context, *env, stores, ranks, core, *metrics.Service) (*shards.Mover, error)
	regions   func(*env, core, *metrics.Service) (regionMap []byte, err error)
	tiers     bool // they need no part, as the boards work them out
	friends   func(context.Context, *env, stores, ranks, core, *metrics.Service) (*social.Service, error)
	screening func(*env, stores, core, screening.Queue, *metrics.Service) *screening.Service
}

// capabilities lists what a stage's parts let clients do.
func capabilities(stage string) []backend.Capability {
	p := planOf(stage)
	var names []backend.Capability
	add := func(name backend.Capability, has bool) {
		if has {
			names = append(names, name)
		}
	}
	add(backend.CanOffline, p.offline)
	add(backend.CanScore, p.core != nil)
	add(backend.CanOrganise, p.organiser != nil)
	add(backend.CanPush, p.push != nil)
	add(backend.CanMeasure, p.metrics != nil)
	add(backend.CanHostGames, p.games != nil)
	add(backend.CanKeepHistory, p.history != nil)
	add(backend.CanKnowUsers, p.users != nil)
	add(backend.CanFanOut, p.fanOut != nil)
	add(backend.CanShard, p.shards != nil)
	add(backend.CanLocate, p.regions != nil)
	add(backend.CanTier, p.tiers)
	add(backend.CanBefriend, p.friends != nil)
	add(backend.CanScreen, p.screening != nil)
	return names
}

// planOf returns an empty plan for a stage that is not known.
func planOf(stage string) plan {
	return map[string]plan{"v1": v1(), "v2": v2(), "v3": v3(), "v4": v4(), "v5": v5(), "v6": v6()}[stage]
}

// Has reports whether a stage has a capability.
func Has(stage string, name backend.Capability) bool {
	return slices.Contains(capabilities(stage), name)
}

// FirstWith names the stage that introduces a capability.
func FirstWith(name backend.Capability) string {
	for _, stage := range configs.Stages {
		if Has(stage, name) {
			return stage
		}
	}
	return ""
}
