tag: { name: Games, description: "A game has its own rules, boards and log of scores. The quiz is built in, as the game `quiz`." }

paths:
  /api/admin/leaderboards:
    post:
      operationId: registerGame
      summary: Register a game
      security: *admin
      requestBody:
        required: true
        content:
          application/json:
            schema: { allOf: [{ type: object, required: [game_id, game_name], properties: { game_id: *gameID } }, *Settings] }
            example: { game_id: arcade, game_name: Arcade, score_type: highest, submit: player }
      responses:
        "201": *theGame
        "409": { description: "`game_exists`", content: *error }
    get:
      operationId: listRegisteredGames
      summary: List games with their sizes
      security: *admin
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
                        - *Game
                        - properties:
                            participants: { type: integer, nullable: true, description: Null while the boards cannot be read., example: 12 }

  /api/games:
    get:
      operationId: listGames
      summary: List games
      security: *anyone
      responses:
        "200":
          description: Every game, oldest first. Before v4 that is only the quiz.
          content:
            application/json:
              schema:
                type: object
                required: [games, now]
                properties:
                  games: { type: array, items: *Game }
                  now: { type: string, format: date-time, description: "The server's clock, to count down by.", example: "2027-01-15T08:00:00Z" }

  /api/games/{game_id}:
    get:
      operationId: getGame
      summary: Read a game
      security: *anyone
      parameters: [*contest]
      responses: { "200": *theGame, "404": *unknownGame }

  /api/admin/leaderboards/{game_id}:
    patch:
      operationId: configureGame
      summary: Change a game's settings
      description: Changes only the fields given. The body may be 1 MiB. The quiz's score type, order, decimals and bounds never change.
      security: *admin
      parameters: [*contest]
      requestBody:
        required: true
        content: { application/json: { schema: *Settings, example: { game_name: Spring quiz, max_attempts: 3 } } }
      responses:
        "200": *theGame
        "404": *unknownGame
        "409": { description: "`rule_locked`: the change would reorder scores.", content: *error }
    delete:
      operationId: deleteGame
      summary: Delete a game
      description: Removes the game with all its scores and history, for good. Its id can be registered again.
      security: *admin
      parameters: [*game]
      responses:
        "200":
          description: The game is gone.
          content:
            application/json:
              schema: { type: object, required: [game_id, deleted], properties: { game_id: *gameID, deleted: { type: boolean, example: true } } }
        "404": *unknownGame
        "409": { description: "`built_in`: the quiz cannot be deleted.", content: *error }

  /api/admin/dashboard:
    get:
      operationId: getDashboard
      summary: Sum up every game
      security: *admin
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
                        game_id: *gameID
                        game_name: { type: string, example: Arcade }
                        participants:
                          type: object
                          nullable: true
                          additionalProperties: *count
                          description: By dimension. Null while the boards cannot be read.
                          example: { daily: 3, weekly: 8, alltime: 12 }
                        submissions_today: *count
                        leader: &leader { allOf: [*Entry], nullable: true }
