tag: { name: Contest, description: "Running any game as an event, from the invitation to the prize-giving." }

values:
  - &link { type: string, example: "http://192.168.1.20:8080" }

parameters:
  JoinGame: &joinGame { name: game, in: query, description: The quiz unless given., schema: *gameID }

paths:
  /api/join:
    get:
      operationId: getJoinAddress
      summary: Read the players' address
      description: "It is `public_url` if configured, else the host that the request came by if others can reach it, else the best LAN address."
      security: *anyone
      parameters: [*joinGame]
      responses:
        "200": { description: The address., content: { application/json: { schema: { type: object, required: [url], properties: { url: *link } } } } }
        "404": *unknownGame

  /api/join/qr.png:
    get:
      operationId: getJoinCode
      summary: Draw the address as a QR code
      security: *anyone
      parameters: [*joinGame]
      responses:
        "200": { description: The code., content: { image/png: &file { schema: { type: string, format: binary } } } }
        "404": *unknownGame

  /api/admin/addresses:
    get:
      operationId: listAddresses
      summary: List the server's addresses
      security: *admin
      responses:
        "200":
          description: The likeliest to work from a phone first.
          content: { application/json: { schema: { type: object, required: [urls], properties: { urls: { type: array, items: *link } } } } }

  /api/games/{game_id}/invitation:
    get:
      operationId: getInvitee
      summary: Read whose a personal link is
      security: [invitation: []]
      parameters: [*contest]
      responses:
        "200": { description: The person on the roster., content: { application/json: { schema: *Person } } }
        "404": *unknownGame

  /api/admin/games/{game_id}/state:
    put:
      operationId: setState
      summary: Freeze or close a game
      security: *admin
      parameters: [*contest]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                frozen: { type: boolean, description: "Scores are taken, but every public view stays as it was." }
                closed: { type: boolean, description: Scores are refused. Reopening takes the podium down. }
            example: { closed: true }
      responses: { "200": *theGame, "404": *unknownGame }

  /api/admin/games/{game_id}/standings:
    get:
      operationId: getTrueStandings
      summary: Read the true standings
      security: *admin
      parameters: [*contest, *top, *offset]
      responses:
        "200":
          description: The all-time board, with the scores that a freeze holds back.
          content:
            application/json:
              schema:
                allOf:
                  - *Board
                  - type: object
                    required: [tie]
                    properties:
                      tie:
                        type: object
                        nullable: true
                        description: Equal scores on both sides of the last prize.
                        required: [decided_by, entries]
                        properties: { decided_by: { type: string, enum: [time_spent, submitted_at] }, entries: *Entries }
                        example: null
        "404": *unknownGame

  /api/admin/games/{game_id}/podium:
    put:
      operationId: setPodium
      summary: Reveal the podium
      security: *admin
      parameters: [*contest]
      requestBody: { required: true, content: { application/json: { schema: *Podium, example: { shown: true, revealed: 3 } } } }
      responses:
        "200": *theGame
        "404": *unknownGame
        "409": { description: "`not_closed`", content: *error }

  /api/games/{game_id}/podium:
    get:
      operationId: getPodium
      summary: Read the podium
      security: *anyone
      parameters: [*contest]
      responses:
        "200":
          description: The places revealed so far, from the true standings.
          content: { application/json: { schema: { allOf: [*Podium, { type: object, required: [entries], properties: { entries: *Entries } }] } } }
        "404": *unknownGame

  /api/admin/games/{game_id}/reset:
    post:
      operationId: startRound
      summary: Start a new round
      description: The boards start empty, unfrozen and open, with nobody hidden. Settings and the roster stay, and the old round can still be exported.
      security: *admin
      parameters: [*contest]
      responses: { "200": *theGame, "404": *unknownGame }

  /api/admin/games/{game_id}/rounds:
    get:
      operationId: listRounds
      summary: List the rounds
      security: *admin
      parameters: [*contest]
      responses:
        "200":
          description: Oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [rounds]
                properties:
                  rounds:
                    type: array
                    items:
                      type: object
                      required: [round, started_at, ended_at]
                      properties: { round: *rank, started_at: *time, ended_at: { type: string, format: date-time, nullable: true, example: null } }
        "404": *unknownGame
