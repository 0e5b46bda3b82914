package stages

// V3: ten thousand players poll one process, and its file is rewritten whole. Ranks move to Redis,
// the log to PostgreSQL, and changes are pushed.
func v3() plan {
	p := v2()
	p.log = writeBehindPostgres // was: scores.json
	p.ranks = redisSortedSets   // was: memory
	p.push = serverSentEvents   // was: polling
	p.metrics = measurements
	p.audit = backgroundAudit
	return p
}
