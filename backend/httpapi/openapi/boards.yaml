tag:
  name: Boards
  description: "A better score ranks first, then less `time_spent`, then whoever got there earlier. Any past period can be read by its `date` or `period`, and any past round by its `round`."

paths:
  /api/games/{game_id}/leaderboard:
    get:
      operationId: getBoard
      summary: Read a board
      security: []
      parameters:
        - { $ref: "#/components/parameters/Game" }
        - { $ref: "#/components/parameters/Dimension" }
        - { $ref: "#/components/parameters/Date" }
        - { $ref: "#/components/parameters/Period" }
        - { $ref: "#/components/parameters/Round" }
        - { $ref: "#/components/parameters/Top" }
        - { $ref: "#/components/parameters/Offset" }
        - { $ref: "#/components/parameters/InDepartment" }
        - { $ref: "#/components/parameters/InTeam" }
        - { $ref: "#/components/parameters/Region" }
      responses: { "200": { $ref: "#/components/responses/Board" }, "404": { $ref: "#/components/responses/UnknownBoard" } }

  /api/games/{game_id}/leaderboard/me:
    get:
      operationId: getStandings
      summary: Read a player's standings
      security: []
      parameters:
        - { $ref: "#/components/parameters/Game" }
        - { $ref: "#/components/parameters/Player" }
        - { name: dimension, in: query, description: Only this one; all of the game's unless given., schema: { $ref: "#/components/schemas/Dimension" } }
        - { $ref: "#/components/parameters/Date" }
        - { $ref: "#/components/parameters/Period" }
        - { $ref: "#/components/parameters/Round" }
        - { $ref: "#/components/parameters/InDepartment" }
        - { $ref: "#/components/parameters/InTeam" }
        - { $ref: "#/components/parameters/Region" }
      responses:
        "200":
          description: The player's place on each board, or null where they have none.
          content:
            application/json:
              schema:
                type: object
                required: [user_id, dimensions]
                properties:
                  user_id: { $ref: "#/components/schemas/UserID" }
                  dimensions:
                    type: object
                    properties:
                      alltime: { allOf: [{ $ref: "#/components/schemas/Standing" }], nullable: true }
                      daily: { allOf: [{ $ref: "#/components/schemas/Standing" }], nullable: true }
                      weekly: { allOf: [{ $ref: "#/components/schemas/Standing" }], nullable: true }
                      season: { allOf: [{ $ref: "#/components/schemas/Standing" }], nullable: true }
                      monthly: { allOf: [{ $ref: "#/components/schemas/Standing" }], nullable: true }
        "404": { $ref: "#/components/responses/UnknownBoard" }

  /api/games/{game_id}/leaderboard/around:
    get:
      operationId: getNeighbours
      summary: Read around a player
      description: The entries are centred on the player, and kept full at either end of the board.
      security: []
      parameters:
        - { $ref: "#/components/parameters/Game" }
        - { $ref: "#/components/parameters/Player" }
        - { name: size, in: query, schema: { type: integer, minimum: 1, maximum: 1000, default: 11 }, example: 5 }
        - { $ref: "#/components/parameters/Dimension" }
        - { $ref: "#/components/parameters/Date" }
        - { $ref: "#/components/parameters/Period" }
        - { $ref: "#/components/parameters/Round" }
        - { $ref: "#/components/parameters/InDepartment" }
        - { $ref: "#/components/parameters/InTeam" }
        - { $ref: "#/components/parameters/Region" }
      responses:
        "200": { $ref: "#/components/responses/Board" }
        "404":
          description: "`not_ranked`, `unknown_game`, `unknown_round`, `unknown_region`"
          content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }

  /api/games/{game_id}/leaderboard/players:
    get:
      operationId: getPlayers
      summary: Read chosen players
      description: Lists those who are ranked, with their ranks on the whole board.
      security: []
      parameters:
        - { $ref: "#/components/parameters/Game" }
        - name: user_id
          in: query
          required: true
          description: Once for each player.
          schema: { type: array, minItems: 1, maxItems: 1000, items: { $ref: "#/components/schemas/UserID" } }
          example: [ann, bo]
        - { $ref: "#/components/parameters/Dimension" }
        - { $ref: "#/components/parameters/Date" }
        - { $ref: "#/components/parameters/Period" }
        - { $ref: "#/components/parameters/Round" }
        - { $ref: "#/components/parameters/InDepartment" }
        - { $ref: "#/components/parameters/InTeam" }
        - { $ref: "#/components/parameters/Region" }
      responses: { "200": { $ref: "#/components/responses/Board" }, "404": { $ref: "#/components/responses/UnknownBoard" } }

  /api/games/{game_id}/leaderboard/history:
    get:
      operationId: getHistory
      summary: Read finished periods
      security: []
      parameters:
        - { $ref: "#/components/parameters/Game" }
        - { name: dimension, in: query, description: The game's first unless given., schema: { type: string, enum: [daily, weekly, monthly, season] }, example: weekly }
        - { name: from, in: query, description: A day of the first period; 30 periods back unless given., schema: { type: string, format: date } }
        - { name: to, in: query, description: A day of the last period; today unless given., schema: { type: string, format: date } }
        - { name: user_id, in: query, description: Only this player's line in place of the top 100., schema: { $ref: "#/components/schemas/UserID" } }
      responses:
        "200":
          description: The finished periods that have anyone ranked, oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [periods]
                properties:
                  periods:
                    type: array
                    items:
                      type: object
                      required: [period, starts_at, total, entries]
                      properties:
                        period: { type: string, example: 2027-W02 }
                        starts_at: { type: string, format: date-time, example: "2027-01-11T00:00:00+08:00" }
                        first_day: { $ref: "#/components/schemas/Day" }
                        last_day: { $ref: "#/components/schemas/Day" }
                        total: { $ref: "#/components/schemas/Total" }
                        entries: { $ref: "#/components/schemas/Entries" }
        "404": { $ref: "#/components/responses/UnknownGame" }
