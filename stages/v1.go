package stages

// V1: a few dozen people and one screen. The page keeps its scores in localStorage and sorts them
// itself, so the server only hands it out.
func v1() plan {
	return plan{offline: true}
}
