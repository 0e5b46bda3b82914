package stages

// V6: players want to compare with friends and neighbours, some of them cheat, and one Redis is full.
// Scores wait for a verdict from Kafka, and games spread over shards.
func v6() plan {
	p := v5()
	p.ranks = redisShards // was: one Redis
	p.shards = shardMoves
	p.regions = regionalBoards
	p.tiers = true
	p.friends = friendsBoards
	p.queue = kafkaTopic
	p.screening = scoreScreening
	return p
}
