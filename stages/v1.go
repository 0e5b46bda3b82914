package stages

import "ladder/backend"

// V1: a few dozen people and one screen. The page keeps its scores in localStorage and sorts them
// itself, so the server only hands it out.
func v1() plan {
	var p plan
	p.add(backend.CanOffline, nil)
	return p
}
