tag: { name: Games, description: "A game has its own rules, boards and log of scores. The quiz is built in, as the game `quiz`." }

paths:
  /api/admin/leaderboards:
    post:
      operationId: registerGame
      summary: Register a game
      security: [{ adminToken: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - { type: object, required: [game_id, game_name], properties: { game_id: { $ref: "#/components/schemas/GameID" } } }
                - { $ref: "#/components/schemas/Settings" }
            example: { game_id: arcade, game_name: Arcade, score_type: highest, submit: player }
      responses:
        "201": { $ref: "#/components/responses/Game" }
        "409": { description: "`game_exists`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
    get:
      operationId: listRegisteredGames
      summary: List games with their sizes
      security: [{ adminToken: [] }]
      responses:
        "200":
          description: Every game, oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [games]
                properties:
                  games:
                    type: array
                    items:
                      allOf:
                        - { $ref: "#/components/schemas/Game" }
                        - properties:
                            participants: { type: integer, nullable: true, description: Null while the boards cannot be read., example: 12 }

  /api/games:
    get:
      operationId: listGames
      summary: List games
      security: []
      responses:
        "200":
          description: Every game, oldest first. Before v4 that is only the quiz.
          content:
            application/json:
              schema:
                type: object
                required: [games, now]
                properties:
                  games: { type: array, items: { $ref: "#/components/schemas/Game" } }
                  now: { type: string, format: date-time, description: "The server's clock, to count down by.", example: "2027-01-15T08:00:00Z" }

  /api/games/{game_id}:
    get:
      operationId: getGame
      summary: Read a game
      security: []
      parameters: [{ $ref: "#/components/parameters/Contest" }, { $ref: "#/components/parameters/Round" }]
      responses: { "200": { $ref: "#/components/responses/Game" }, "404": { $ref: "#/components/responses/UnknownGame" } }

  /api/admin/leaderboards/{game_id}:
    patch:
      operationId: configureGame
      summary: Change a game's settings
      description: Changes only the fields given. The body may be 1 MiB. A rule locks with a round's first score, and is free again in the next round.
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Contest" }, { $ref: "#/components/parameters/Seen" }]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Settings" }, example: { game_name: Spring quiz, max_attempts: 3 } } }
      responses:
        "200": { $ref: "#/components/responses/Game" }
        "404": { $ref: "#/components/responses/UnknownGame" }
        "409":
          description: "`changed`; `rule_locked`: the round has a score, and the change would alter what it means."
          content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }
    delete:
      operationId: deleteGame
      summary: Delete a game
      description: Removes the game with all its scores and history, for good. Its id can be registered again.
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Game" }, { $ref: "#/components/parameters/Seen" }]
      responses:
        "200":
          description: The game is gone.
          content:
            application/json:
              schema:
                type: object
                required: [game_id, deleted]
                properties: { game_id: { $ref: "#/components/schemas/GameID" }, deleted: { type: boolean, example: true } }
        "404": { $ref: "#/components/responses/UnknownGame" }
        "409": { description: "`built_in`: the quiz cannot be deleted.", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }

  /api/admin/dashboard:
    get:
      operationId: getDashboard
      summary: Sum up every game
      security: [{ adminToken: [] }]
      responses:
        "200":
          description: Every game, oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [games]
                properties:
                  games:
                    type: array
                    items:
                      type: object
                      required: [game_id, game_name, participants, submissions_today, leader]
                      properties:
                        game_id: { $ref: "#/components/schemas/GameID" }
                        game_name: { type: string, example: Arcade }
                        participants:
                          type: object
                          nullable: true
                          additionalProperties: { $ref: "#/components/schemas/Count" }
                          description: By dimension. Null while the boards cannot be read.
                          example: { daily: 3, weekly: 8, alltime: 12 }
                        submissions_today: { $ref: "#/components/schemas/Count" }
                        leader: { allOf: [{ $ref: "#/components/schemas/Entry" }], nullable: true }
