tag: { name: Contest, description: "Running any game as an event, from the invitation to the prize-giving." }

components:
  schemas:
    Link: { type: string, example: "http://192.168.1.20:8080" }

  parameters:
    JoinGame: { name: game, in: query, description: The quiz unless given., schema: { $ref: "#/components/schemas/GameID" } }

paths:
  /api/join:
    get:
      operationId: getJoinAddress
      summary: Read the players' address
      description: "It is `public_url` if configured, else the host that the request came by if others can reach it, else the best LAN address."
      security: []
      parameters: [{ $ref: "#/components/parameters/JoinGame" }]
      responses:
        "200":
          description: The address.
          content: { application/json: { schema: { type: object, required: [url], properties: { url: { $ref: "#/components/schemas/Link" } } } } }
        "404": { $ref: "#/components/responses/UnknownGame" }

  /api/join/qr.png:
    get:
      operationId: getJoinCode
      summary: Draw the address as a QR code
      security: []
      parameters: [{ $ref: "#/components/parameters/JoinGame" }]
      responses:
        "200": { description: The code., content: { image/png: { schema: { type: string, format: binary } } } }
        "404": { $ref: "#/components/responses/UnknownGame" }

  /api/admin/addresses:
    get:
      operationId: listAddresses
      summary: List the server's addresses
      security: [{ adminToken: [] }]
      responses:
        "200":
          description: The likeliest to work from a phone first.
          content:
            application/json:
              schema: { type: object, required: [urls], properties: { urls: { type: array, items: { $ref: "#/components/schemas/Link" } } } }

  /api/games/{game_id}/invitation:
    get:
      operationId: getInvitee
      summary: Read whose a personal link is
      security: [invitation: []]
      parameters: [{ $ref: "#/components/parameters/Contest" }]
      responses:
        "200": { description: The person on the roster., content: { application/json: { schema: { $ref: "#/components/schemas/Person" } } } }
        "404": { $ref: "#/components/responses/UnknownGame" }

  /api/admin/games/{game_id}/state:
    put:
      operationId: setState
      summary: Freeze or close a game
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Contest" }, { $ref: "#/components/parameters/Seen" }]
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
      responses:
        "200": { $ref: "#/components/responses/Game" }
        "404": { $ref: "#/components/responses/UnknownGame" }
        "409": { $ref: "#/components/responses/Changed" }

  /api/admin/games/{game_id}/standings:
    get:
      operationId: getTrueStandings
      summary: Read the true standings
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Contest" }, { $ref: "#/components/parameters/Top" }, { $ref: "#/components/parameters/Offset" }]
      responses:
        "200":
          description: The all-time board, with the scores that a freeze holds back.
          content:
            application/json:
              schema:
                allOf:
                  - { $ref: "#/components/schemas/Board" }
                  - type: object
                    required: [tie]
                    properties:
                      tie:
                        type: object
                        nullable: true
                        description: Equal scores on both sides of the last prize.
                        required: [decided_by, entries]
                        properties: { decided_by: { type: string, enum: [time_spent, submitted_at] }, entries: { $ref: "#/components/schemas/Entries" } }
                        example: null
        "404": { $ref: "#/components/responses/UnknownGame" }

  /api/admin/games/{game_id}/podium:
    put:
      operationId: setPodium
      summary: Reveal the podium
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Contest" }, { $ref: "#/components/parameters/Seen" }]
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/Podium" }, example: { shown: true, revealed: 3 } } } }
      responses:
        "200": { $ref: "#/components/responses/Game" }
        "404": { $ref: "#/components/responses/UnknownGame" }
        "409": { description: "`not_closed`, `changed`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }

  /api/games/{game_id}/podium:
    get:
      operationId: getPodium
      summary: Read the podium
      security: []
      parameters: [{ $ref: "#/components/parameters/Contest" }]
      responses:
        "200":
          description: The places revealed so far, from the true standings.
          content:
            application/json:
              schema:
                allOf:
                  - { $ref: "#/components/schemas/Podium" }
                  - type: object
                    required: [entries]
                    properties:
                      entries: { $ref: "#/components/schemas/Entries" }
                      group_entries: { type: array, items: { $ref: "#/components/schemas/GroupRow" }, description: "On a podium of groups, where `entries` is empty." }
        "404": { $ref: "#/components/responses/UnknownGame" }

  /api/admin/games/{game_id}/reset:
    post:
      operationId: startRound
      summary: Start a new round
      description: The boards start empty, unfrozen and open, with nobody hidden. Settings and the roster stay, except for an opening or closing time that has passed, and the rules can be changed until the first score. The old round keeps its rules, and can still be exported.
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Contest" }, { $ref: "#/components/parameters/Seen" }]
      responses:
        "200": { $ref: "#/components/responses/Game" }
        "404": { $ref: "#/components/responses/UnknownGame" }
        "409": { $ref: "#/components/responses/Changed" }

  /api/admin/games/{game_id}/rounds:
    get:
      operationId: listRounds
      summary: List the rounds
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Contest" }]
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
                      properties:
                        round: { $ref: "#/components/schemas/Rank" }
                        started_at: { $ref: "#/components/schemas/Time" }
                        ended_at: { type: string, format: date-time, nullable: true, example: null }
        "404": { $ref: "#/components/responses/UnknownGame" }
