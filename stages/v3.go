package stages

import "ladder/backend"

// V3: ten thousand players poll one process, and its file is rewritten whole. Ranks move to Redis,
// the log to PostgreSQL, and changes are pushed.
func v3() plan {
	p := v2()
	p.log = writeBehindPostgres              // was: scores.json
	p.ranks = redisSortedSets                // was: memory
	p.add(backend.CanPush, serverSentEvents) // was: polling
	p.add(backend.CanMeasure, measurements)
	p.chores = append(p.chores, backgroundAudit)
	return p
}
