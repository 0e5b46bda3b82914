package stages

import "ladder/backend"

// V6: players want to compare with friends and neighbours, some of them cheat, and one Redis is full.
// Scores wait for a verdict from Kafka, and games spread over shards.
func v6() plan {
	p := v5()
	p.ranks = redisShards // was: one Redis
	p.add(backend.CanShard, shardMoves)
	p.add(backend.CanLocate, regionalBoards)
	p.add(backend.CanTier, nil)
	p.add(backend.CanBefriend, friendsBoards)
	p.add(backend.CanScreen, kafkaScreening)
	return p
}
