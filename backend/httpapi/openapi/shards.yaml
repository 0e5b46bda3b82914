tag: { name: Shards, description: "A shard is a Redis server that holds some games' ranks. Games move between shards while they are read and written." }

components:
  schemas:
    ShardID: { type: string, example: s1 }
    Shard:
      type: object
      required: [shard_id, location, drained]
      properties:
        shard_id: { $ref: "#/components/schemas/ShardID" }
        location: { type: string, description: "Its address and database, without the password.", example: "127.0.0.1:6380/0" }
        drained: { type: boolean, description: It takes no games., example: false }

paths:
  /api/admin/shards:
    get:
      operationId: listShards
      summary: List the shards
      security: [{ adminToken: [] }]
      responses:
        "200":
          description: Each shard with its load.
          content:
            application/json:
              schema:
                type: object
                required: [shards, balance]
                properties:
                  shards:
                    type: array
                    items:
                      allOf:
                        - { $ref: "#/components/schemas/Shard" }
                        - type: object
                          required: [version, keys, bytes, ops_per_second, games, partitions]
                          properties:
                            version: { type: string, example: 7.0.15 }
                            keys: { $ref: "#/components/schemas/Count" }
                            bytes: { type: integer, example: 1843200 }
                            ops_per_second: { $ref: "#/components/schemas/Count" }
                            games: { type: array, items: { $ref: "#/components/schemas/GameID" } }
                            partitions: { type: integer, example: 1 }
                            problem: { type: string, description: Why it cannot be used. }
                  balance: { type: number, description: Mean memory use over the largest. 1 is even., example: 1 }
    post:
      operationId: addShard
      summary: Add a shard
      description: New games may land on it at once. A rebalance brings it some of the others.
      security: [{ adminToken: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [url], properties: { url: { type: string }, dry_run: { type: boolean, description: Only check the server. } } }
            example: { url: "redis://127.0.0.1:6380", dry_run: true }
      responses:
        "200": { description: The shard., content: { application/json: { schema: { $ref: "#/components/schemas/Shard" } } } }
        "409":
          description: "`unfit_redis`, `shards_busy`, `shard_refused`"
          content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }

  /api/admin/shards/moves:
    post:
      operationId: moveGames
      summary: Move games between shards
      security: [{ adminToken: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [operation]
              properties:
                operation: { type: string, enum: [move, drain, rebalance], description: "A game to a shard, everything off a shard, or everything to where hashing puts it." }
                game_id: { $ref: "#/components/schemas/GameID" }
                partition: { type: integer, minimum: 0, description: Move only this one. }
                shard_id: { $ref: "#/components/schemas/ShardID" }
                dry_run: { type: boolean, description: Only plan. }
            example: { operation: rebalance, dry_run: true }
      responses:
        "200":
          description: "A line of JSON for each event: one `plan`, then `progress` and `moved` for each move, and last `done` or `error`."
          content:
            application/x-ndjson:
              schema:
                type: object
                required: [type]
                properties:
                  type: { type: string, enum: [plan, progress, moved, done, error] }
                  moves:
                    type: array
                    items:
                      type: object
                      required: [game_id, partition, partitions, from, to]
                      properties:
                        game_id: { $ref: "#/components/schemas/GameID" }
                        partition: { type: integer, example: 0 }
                        partitions: { type: integer, example: 1 }
                        from: { $ref: "#/components/schemas/ShardID" }
                        to: { type: string, example: s2 }
                    example: [{ game_id: arcade, partition: 0, partitions: 1, from: s1, to: s2 }]
                  index: { type: integer, description: Into the plan's moves., example: 0 }
                  done: { type: integer, description: Records copied. }
                  of: { type: integer }
                  error: { $ref: "#/components/schemas/Problem" }
        "404": { description: "`unknown_game`, `unknown_shard`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
        "409":
          description: "`unfit_redis`, `shards_busy`, `shard_refused`"
          content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }
