package backend

// Charge is what callers without a key have added to a log: by one record, or by all of a round's. It is
// stored, so that the ceilings in package limits hold across restarts and instances.
type Charge struct {
	Players int64 `json:"players,omitempty"`
	Bytes   int64 `json:"bytes,omitempty"`
}

// Plus returns the sum of two charges.
func (c Charge) Plus(other Charge) Charge {
	return Charge{Players: c.Players + other.Players, Bytes: c.Bytes + other.Bytes}
}
