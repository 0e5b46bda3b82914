// Package stages is the one place that wires Ladder's parts together. Each stage is a short plan: the
// one before it, with parts swapped or added.
package stages

import (
	"context"
	"maps"
	"slices"

	"ladder/backend"
)

// A part builds one piece of the server and leaves it in the App.
type part func(ctx context.Context, app *App) error

// plan lists a stage's parts. They are built in this order, and stopped in the opposite one.
type plan struct {
	log      part // where the truth is kept
	ranks    part // where it is kept in order
	features []feature
	chores   []part // background work that gives clients no capability
}

// feature is a capability and the part that provides it.
type feature struct {
	name  backend.Capability
	build part
}

func (p *plan) add(name backend.Capability, build part) {
	p.features = append(p.features, feature{name, build})
}

func (p *plan) has(name backend.Capability) bool {
	return slices.ContainsFunc(p.features, func(f feature) bool { return f.name == name })
}

var plans = map[string]func() plan{"v1": v1, "v2": v2, "v3": v3, "v4": v4, "v5": v5, "v6": v6}

// stageHas is false for a stage that is not known.
func stageHas(stage string, name backend.Capability) bool {
	if plans[stage] == nil {
		return false
	}
	p := plans[stage]()
	return p.has(name)
}

// firstStageWith names the stage that introduces a capability.
func firstStageWith(name backend.Capability) string {
	for _, stage := range slices.Sorted(maps.Keys(plans)) {
		if stageHas(stage, name) {
			return stage
		}
	}
	return ""
}
