tag: { name: Games, description: "A game has its own rules, boards and log of scores. The quiz is built in, as the game `quiz`." }

components:
  schemas:
    Registration:
      allOf:
        - { type: object, required: [game_id, game_name], properties: { game_id: { $ref: "#/components/schemas/GameID" } } }
        - { $ref: "#/components/schemas/Settings" }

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
            schema: { $ref: "#/components/schemas/Registration" }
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

  /api/admin/leaderboards/batch:
    post:
      operationId: registerGames
      summary: Register many games
      description: >-
        Registers all of the games or none. The body may be 1 MiB. An error's `field` names the first item at fault, as in
        `games[3].order`, and its `rows` list the items at fault.
      security: [{ adminToken: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [games]
              properties:
                games: { type: array, minItems: 1, maxItems: 1000, items: { $ref: "#/components/schemas/Registration" } }
            example: { games: [{ game_id: level-1, game_name: Level 1 }, { game_id: level-2, game_name: Level 2, order: asc }] }
      responses:
        "201":
          description: The games, in the order of the request.
          content:
            application/json:
              schema:
                type: object
                required: [games]
                properties:
                  games: { type: array, items: { $ref: "#/components/schemas/Game" } }
        "409":
          description: "`game_exists`. `rows` has each item whose id is taken. After a lost reply, a row for every item means that the games are registered."
          content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }

  /api/users/{user_id}/standings:
    get:
      operationId: getStandingsInGames
      summary: Read a player's standings in many games
      description: >-
        Reads the games that `game` names, those whose ids start with `prefix`, or else every game. More than 1000 are refused
        with `too_many`. The player need not be a registered user. Each game is in either `games` or `failed`.
      security: []
      parameters:
        - { $ref: "#/components/parameters/User" }
        - { name: game, in: query, description: Repeat it for each game., schema: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/GameID" } } }
        - { name: prefix, in: query, description: "The start of the games' ids. It cannot be given with `game`.", schema: { type: string, maxLength: 64 } }
        - { $ref: "#/components/parameters/Dimension" }
        - { $ref: "#/components/parameters/Date" }
        - { $ref: "#/components/parameters/Period" }
        - { $ref: "#/components/parameters/Round" }
      responses:
        "200":
          description: The games in the order in which they were named, or else oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [user_id, games, failed]
                properties:
                  user_id: { $ref: "#/components/schemas/UserID" }
                  games:
                    type: array
                    description: The games that answered. `standing` is null where the player is not on the board.
                    items:
                      type: object
                      required: [game_id, standing]
                      properties:
                        game_id: { $ref: "#/components/schemas/GameID" }
                        standing: { allOf: [{ $ref: "#/components/schemas/Standing" }], nullable: true }
                  failed:
                    type: array
                    description: The games that could not answer, each with the error that a read of it alone would get.
                    items:
                      type: object
                      required: [game_id, error]
                      properties:
                        game_id: { $ref: "#/components/schemas/GameID" }
                        error: { $ref: "#/components/schemas/Problem" }
        "404":
          description: "`unknown_game`: a `game` is not a valid id."
          content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }

  /api/games:
    get:
      operationId: listGames
      summary: List games
      security: []
      responses:
        "200":
          description: The public games and those that the credential is for, oldest first. Before v4 there is only the quiz.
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
                      required: [game_id, game_name, visibility, participants, submissions_today, leader]
                      properties:
                        game_id: { $ref: "#/components/schemas/GameID" }
                        game_name: { type: string, example: Arcade }
                        visibility: { type: string, enum: [public, unlisted, private], example: public }
                        participants:
                          type: object
                          nullable: true
                          additionalProperties: { $ref: "#/components/schemas/Count" }
                          description: By dimension. Null while the boards cannot be read.
                          example: { daily: 3, weekly: 8, alltime: 12 }
                        submissions_today: { $ref: "#/components/schemas/Count" }
                        leader: { allOf: [{ $ref: "#/components/schemas/Entry" }], nullable: true }
