package stages

// V5: one machine runs out of connections, and its journal is a single point of failure. Batches go
// straight to PostgreSQL, so instances hold nothing and any number can run behind nginx.
func v5() plan {
	p := v4()
	p.log = sharedPostgres // was: a journal, with PostgreSQL written behind it
	p.fanOut = pubSubHints
	return p
}
