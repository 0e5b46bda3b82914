package stages

// V4: one quiz is not enough. Any number of games each get daily, weekly and monthly boards, which
// expire from Redis into PostgreSQL, and credentials say who may submit.
func v4() plan {
	p := v3()
	p.games = gameRegistry
	p.history = periodHistory
	p.users = registeredUsers
	return p
}
