package backend

// Review decides on screened scores.
type Review interface{}
