tag:
  name: Boards
  description: "A better score ranks first, then less `time_spent`, then whoever got there earlier. Any past period can be read by its `date`."

paths:
  /api/games/{game_id}/leaderboard:
    get:
      operationId: getBoard
      summary: Read a board
      security: *anyone
      parameters: [*game, *dimension, *date, *top, *offset, *region]
      responses: { "200": *board, "404": *unknownBoard }

  /api/games/{game_id}/leaderboard/me:
    get:
      operationId: getStandings
      summary: Read a player's standings
      security: *anyone
      parameters:
        - *game
        - *whose
        - { name: dimension, in: query, description: Only this one; all of the game's unless given., schema: *Dimension }
        - *date
        - *region
      responses:
        "200":
          description: The player's place on each board, or null where they have none.
          content:
            application/json:
              schema:
                type: object
                required: [user_id, dimensions]
                properties:
                  user_id: *userID
                  dimensions:
                    type: object
                    properties:
                      alltime: &maybeStanding { allOf: [*Standing], nullable: true }
                      daily: *maybeStanding
                      weekly: *maybeStanding
                      monthly: *maybeStanding
        "404": *unknownBoard

  /api/games/{game_id}/leaderboard/around:
    get:
      operationId: getNeighbours
      summary: Read around a player
      description: The entries are centred on the player, and kept full at either end of the board.
      security: *anyone
      parameters:
        - *game
        - *whose
        - { name: size, in: query, schema: { type: integer, minimum: 1, maximum: 1000, default: 11 }, example: 5 }
        - *dimension
        - *date
        - *region
      responses:
        "200": *board
        "404": { description: "`not_ranked`, `unknown_game`, `unknown_region`", content: *error }

  /api/games/{game_id}/leaderboard/players:
    get:
      operationId: getPlayers
      summary: Read chosen players
      description: Lists those who are ranked, with their ranks on the whole board.
      security: *anyone
      parameters:
        - *game
        - { name: user_id, in: query, required: true, description: Once for each player., schema: { type: array, minItems: 1, maxItems: 1000, items: *userID }, example: [ann, bo] }
        - *dimension
        - *date
        - *region
      responses: { "200": *board, "404": *unknownBoard }

  /api/games/{game_id}/leaderboard/history:
    get:
      operationId: getHistory
      summary: Read finished periods
      security: *anyone
      parameters:
        - *game
        - { name: dimension, in: query, description: The game's shortest unless given., schema: { type: string, enum: [daily, weekly, monthly] }, example: weekly }
        - { name: from, in: query, description: A day of the first period; 30 periods back unless given., schema: { type: string, format: date } }
        - { name: to, in: query, description: A day of the last period; today unless given., schema: { type: string, format: date } }
        - { name: user_id, in: query, description: Only this player's line in place of the top 100., schema: *userID }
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
                        total: *total
                        entries: *Entries
        "404": *unknownGame
