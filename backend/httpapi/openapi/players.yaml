tag: { name: Players, description: "A player's id never changes. Their name and groups can, and their entries go with them." }

components:
  schemas:
    PartResults:
      type: object
      description: The score that stands for each part, by its name or day.
      additionalProperties:
        type: object
        required: [score]
        properties:
          id: { type: string, description: "The attempt's, for the admin only." }
          score: { $ref: "#/components/schemas/Score" }
          time_spent: { $ref: "#/components/schemas/TimeSpent" }
      example: { Music: { score: 7 } }
    Player:
      allOf:
        - { $ref: "#/components/schemas/Person" }
        - type: object
          required: [hidden, on_roster, namesake, score]
          properties:
            hidden: { type: boolean, example: false }
            banned: { type: boolean, description: "Set if a ban keeps them off the boards, whatever `hidden` is." }
            on_roster: { type: boolean, example: true }
            namesake: { type: boolean, description: "Someone else has the name too, where players go by name.", example: false }
            merged_into: { type: string, description: The player whom their scores now count for. }
            score: { type: number, nullable: true, description: "Their all-time entry, with what a freeze holds back.", example: 95 }
            parts: { $ref: "#/components/schemas/PartResults" }

  responses:
    UnknownPlayer: { description: "`unknown_game`, `unknown_player`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }

paths:
  /api/games/{game_id}/parts:
    get:
      operationId: getParts
      summary: Read a player's parts
      description: A freeze holds new scores back, except from the admin and from the player's own link or token.
      security: [{}, { invitation: [] }, { playerToken: [] }, { serverKey: [] }, { adminToken: [] }]
      parameters:
        - { $ref: "#/components/parameters/Contest" }
        - { name: user_id, in: query, description: "Required, unless a personal link or a player token says who.", schema: { $ref: "#/components/schemas/UserID" }, example: ann }
      responses:
        "200":
          description: The parts that have a score.
          content:
            application/json:
              schema:
                type: object
                required: [user_id, parts]
                properties:
                  user_id: { $ref: "#/components/schemas/UserID" }
                  parts: { $ref: "#/components/schemas/PartResults" }
        "404": { $ref: "#/components/responses/UnknownGame" }

  /api/admin/games/{game_id}/players/{user_id}:
    get:
      operationId: getPlayer
      summary: Read one player
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Contest" }, { $ref: "#/components/parameters/User" }]
      responses:
        "200": { description: The player., content: { application/json: { schema: { $ref: "#/components/schemas/Player" } } } }
        "404": { $ref: "#/components/responses/UnknownPlayer" }
    put:
      operationId: setHidden
      summary: Rename, move, merge or hide a player
      description: Changes the attributes that the body has. The player's scores are kept, and repeating it changes nothing.
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Contest" }, { $ref: "#/components/parameters/User" }, { $ref: "#/components/parameters/Seen" }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              minProperties: 1
              properties:
                hidden: { type: boolean, description: A hidden player is off every public view and figure. }
                name: { type: string, maxLength: 128, description: It outlasts the names that later scores bring. }
                department: { type: string, maxLength: 64, description: Empty takes them out of theirs. }
                team: { type: string, maxLength: 64, description: Empty takes them out of theirs. }
                merge_into: { type: string, maxLength: 128, description: "The id of the player whom their scores, and reads by their id, are for from now on. Empty undoes the merge." }
            example: { hidden: true }
      responses:
        "200":
          description: The player as they are now.
          content:
            application/json:
              schema: { allOf: [{ $ref: "#/components/schemas/Player" }, { type: object, properties: { change: { $ref: "#/components/schemas/ChangeID" } } }] }
        "404": { $ref: "#/components/responses/UnknownPlayer" }
        "409": { description: "`changed`; `merged`, for a player who must be unmerged first", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }

  /api/admin/games/{game_id}/players/{user_id}/link:
    post:
      operationId: replaceLink
      summary: Replace one personal link
      description: For someone on the roster. Their old link stops working, and their scores stay.
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Contest" }, { $ref: "#/components/parameters/User" }, { $ref: "#/components/parameters/Seen" }]
      responses:
        "200":
          description: The person with their new link.
          content:
            application/json:
              schema:
                allOf:
                  - { $ref: "#/components/schemas/Person" }
                  - type: object
                    required: [link, change]
                    properties:
                      link: { type: string, example: "http://192.168.1.20:8080/#invitation=inv_…" }
                      change: { $ref: "#/components/schemas/ChangeID" }
        "404": { $ref: "#/components/responses/UnknownPlayer" }
        "409": { $ref: "#/components/responses/Changed" }

  /api/admin/games/{game_id}/players:
    get:
      operationId: findPlayers
      summary: Find players
      description: The roster in its order, then the round's other players. Each comes once, under their present name, hidden ones included.
      security: [{ adminToken: [] }]
      parameters:
        - { $ref: "#/components/parameters/Contest" }
        - { name: q, in: query, description: "Part of a user id, or of any name that the player has had in this round.", schema: { type: string } }
        - { $ref: "#/components/parameters/Top" }
        - { $ref: "#/components/parameters/Offset" }
      responses:
        "200":
          description: A page of those found.
          content:
            application/json:
              schema:
                type: object
                required: [players, more]
                properties:
                  players: { type: array, items: { $ref: "#/components/schemas/Player" } }
                  more: { type: boolean, description: Whether there is another page., example: false }
        "404": { $ref: "#/components/responses/UnknownGame" }

  /api/admin/games/{game_id}/hidden:
    get:
      operationId: listHidden
      summary: List hidden players
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Contest" }]
      responses:
        "200":
          description: Those hidden in this round.
          content:
            application/json:
              schema: { type: object, required: [players], properties: { players: { type: array, items: { allOf: [{ $ref: "#/components/schemas/Person" }, { type: object, properties: { banned: { type: boolean } } }] } } } }
        "404": { $ref: "#/components/responses/UnknownGame" }
