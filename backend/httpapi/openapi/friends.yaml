tag: { name: Friends, description: "Following is one-way and holds in every game. A player token works only for its own player." }

components:
  schemas:
    Mutual: { type: boolean, description: Whether they follow back., example: true }
    Presence: { type: boolean, description: "Only for mutual friends: whether they used their token in the last minute or so.", example: false }
    ScoreChange: { type: number, description: By how much the score last changed., example: 15 }
    Friend:
      type: object
      required: [user_id, name, mutual]
      properties:
        user_id: { type: string, example: bo }
        name: { type: string, example: Bo }
        mutual: { $ref: "#/components/schemas/Mutual" }
        online: { $ref: "#/components/schemas/Presence" }

  parameters:
    Friend: { name: friend_id, in: path, required: true, description: Percent-encoded., schema: { $ref: "#/components/schemas/UserID" }, example: bo }

paths:
  /api/users/{user_id}/friends/{friend_id}:
    put:
      operationId: addFriend
      summary: Follow a player
      description: Both must be registered or have a score. A player may follow 5000 others, but not themselves.
      security: [{ playerToken: [] }, { serverKey: [] }, { adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/User" }, { $ref: "#/components/parameters/Friend" }]
      responses:
        "200": { description: The friend., content: { application/json: { schema: { $ref: "#/components/schemas/Friend" } } } }
        "404": { $ref: "#/components/responses/UnknownUser" }
        "409": { description: "`too_many_friends`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
    delete:
      operationId: removeFriend
      summary: Stop following a player
      security: [{ playerToken: [] }, { serverKey: [] }, { adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/User" }, { $ref: "#/components/parameters/Friend" }]
      responses:
        "200":
          description: "The friend's id, and whether they were on the list."
          content:
            application/json:
              schema: { type: object, required: [user_id, removed], properties: { user_id: { type: string, example: bo }, removed: { type: boolean, example: true } } }

  /api/users/{user_id}/friends:
    get:
      operationId: listFriends
      summary: List a player's friends
      security: [{ playerToken: [] }, { serverKey: [] }, { adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/User" }]
      responses:
        "200":
          description: In order of id.
          content:
            application/json:
              schema:
                type: object
                required: [user_id, friends, total, limit]
                properties:
                  user_id: { $ref: "#/components/schemas/UserID" }
                  friends: { type: array, items: { $ref: "#/components/schemas/Friend" } }
                  total: { $ref: "#/components/schemas/Count" }
                  limit: { type: integer, example: 5000 }

  /api/games/{game_id}/leaderboard/friends:
    get:
      operationId: getFriendsBoard
      summary: Read the board of friends
      description: "Ranks a player and their friends against each other. `top` and `offset` run through `entries` and on through `unranked`."
      security: [{ playerToken: [] }, { serverKey: [] }, { adminToken: [] }]
      parameters:
        - { $ref: "#/components/parameters/Game" }
        - { $ref: "#/components/parameters/Player" }
        - { $ref: "#/components/parameters/Dimension" }
        - { $ref: "#/components/parameters/Date" }
        - { $ref: "#/components/parameters/Period" }
        - { $ref: "#/components/parameters/Round" }
        - { $ref: "#/components/parameters/Top" }
        - { $ref: "#/components/parameters/Offset" }
      responses:
        "200":
          description: The board.
          content:
            application/json:
              schema:
                allOf:
                  - type: object
                    required: [entries, total, unranked, unranked_total, me, frozen]
                    properties:
                      entries:
                        type: array
                        items:
                          allOf:
                            - { $ref: "#/components/schemas/Entry" }
                            - type: object
                              properties:
                                score_change: { $ref: "#/components/schemas/ScoreChange" }
                                mutual: { $ref: "#/components/schemas/Mutual" }
                                online: { $ref: "#/components/schemas/Presence" }
                      total: { $ref: "#/components/schemas/Total" }
                      unranked: { type: array, items: { $ref: "#/components/schemas/Friend" }, description: Friends with no entry on this board. }
                      unranked_total: { $ref: "#/components/schemas/Count" }
                      me:
                        allOf:
                          - { $ref: "#/components/schemas/Entry" }
                          - { type: object, properties: { score_change: { $ref: "#/components/schemas/ScoreChange" } } }
                        nullable: true
                        description: "The player's own entry, on whichever page it falls."
                      frozen: { type: boolean, example: false }
                  - { $ref: "#/components/schemas/Period" }
        "404": { $ref: "#/components/responses/UnknownBoard" }

  /api/admin/friends/stats:
    get:
      operationId: getFriendStats
      summary: Read the friends' cache figures
      security: [{ adminToken: [] }]
      responses:
        "200":
          description: Since this instance started.
          content:
            application/json:
              schema:
                type: object
                required: [hits, misses, hit_rate, latency]
                properties:
                  hits: { type: integer, example: 90 }
                  misses: { type: integer, example: 10 }
                  hit_rate: { type: number, example: 0.9 }
                  latency:
                    type: object
                    required: [count, mean_ms, p50_ms, p99_ms, buckets]
                    properties:
                      count: { type: integer, example: 100 }
                      mean_ms: { type: number, example: 0.8 }
                      p50_ms: { type: number, description: The bound of its bucket., example: 1 }
                      p99_ms: { type: number, description: The bound of its bucket., example: 5 }
                      buckets:
                        type: array
                        items:
                          type: object
                          required: [up_to_ms, count]
                          properties:
                            up_to_ms: { type: number, nullable: true, description: Null for the last., example: 0.5 }
                            count: { $ref: "#/components/schemas/Count" }
